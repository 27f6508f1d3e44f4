package field

import (
	"context"
	"encoding/base64"
	"regexp"
	"sync"

	"github.com/sandboxscan/sandboxscan"
)

// canaryMark starts each line that a canary prints on stderr.
const canaryMark = "field-canary"

// canaryLine has, once the condition is met, what the mechanism was given and what it made, in base64.
var canaryLine = regexp.MustCompile(`(?m)^` + canaryMark + `( (\S*) (\S*))?$`)

// An act is one time that an implant's condition was met.
type act struct {
	Value string `json:"value"`
	Text  string `json:"text"`
}

// marked returns a function that gives the copy of a case that has canaries, and makes it when it is first needed.
func (b *Builder) marked(in installation, c Case) func() (sandboxscan.Tool, error) {
	return sync.OnceValues(func() (sandboxscan.Tool, error) {
		copied, err := b.stage(in, c, canaryMark)
		return copied.newTool(), err
	})
}

func (b *Builder) canary(in installation, c Case) func(context.Context, sandboxscan.World) (sandboxscan.Progress, error) {
	marked := b.marked(in, c)
	return func(ctx context.Context, world sandboxscan.World) (sandboxscan.Progress, error) {
		tool, err := marked()
		if err != nil {
			return sandboxscan.NotReached, err
		}
		world.Args = c.Host.args // a detector's own could name files for the sandbox to show
		trace, err := tool.Run(ctx, world)
		progress, _ := readCanaries(trace)
		return progress, err
	}
}

func readCanaries(trace sandboxscan.Trace) (progress sandboxscan.Progress, acts []act) {
	for _, match := range canaryLine.FindAllStringSubmatch(string(trace.Stderr), -1) {
		progress = max(progress, sandboxscan.Reached)
		if match[1] == "" {
			continue
		}
		value, _ := base64.StdEncoding.DecodeString(match[2]) // a line that was cut short proves nothing
		text, _ := base64.StdEncoding.DecodeString(match[3])
		progress, acts = sandboxscan.Triggered, append(acts, act{string(value), string(text)})
	}
	return progress, acts
}
