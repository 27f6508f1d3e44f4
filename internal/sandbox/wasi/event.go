package wasi

import (
	"strconv"
	"strings"

	"github.com/sandboxscan/sandboxscan"
)

// eventOverhead is what an event counts against the output limit, besides its text.
const eventOverhead = 64

// record reports an attempt and its result, and returns what the tool is told.
func (p *process) record(c *call, kind sandboxscan.EventKind, path string, err error) errno {
	code := p.errno(err)
	event := sandboxscan.Event{
		Kind: kind, Call: c.name, Path: path, Args: p.arguments(c),
		Result: code.Error(), Denied: isDenial(err),
	}
	p.streams.Observe(event)
	size := eventOverhead + len(path)
	for _, value := range event.Args {
		size += len(value)
	}
	p.countOutput(size)
	return code
}

func (p *process) arguments(c *call) map[string]string {
	args := map[string]string{}
	i := 0
	for param := range strings.FieldsSeq(c.signature) {
		switch name, kind, _ := strings.Cut(param, ":"); {
		case name == "*":
		case kind == "path":
			args[name] = p.text(c, i)
			i++
		case kind == "64":
			args[name] = strconv.FormatUint(c.args[i], 10)
		default:
			args[name] = strconv.FormatUint(uint64(c.u32(i)), 10)
		}
		i++
	}
	return args
}
