package baseline

import (
	"bytes"
	"context"
	"fmt"
	"path"
	"regexp"
	"slices"
	"strconv"
	"time"

	"github.com/sandboxscan/sandboxscan"
	"github.com/sandboxscan/sandboxscan/dynamic"
	"github.com/sandboxscan/sandboxscan/internal/base/files"
	"github.com/sandboxscan/sandboxscan/internal/base/memcap"
	"github.com/sandboxscan/sandboxscan/internal/base/quote"
	"github.com/sandboxscan/sandboxscan/internal/base/timing"
	"github.com/sandboxscan/sandboxscan/internal/world/worlds"
)

// inputFolder has a numbered folder for each input, since two may have one name.
const inputFolder = "/scanned"

const timeLimit = 2 * time.Minute

// scan runs the scanner once, in the sandbox, and returns the alerts of each input.
func (s *scanner) scan(ctx context.Context, inputs []input) ([][]alert, error) {
	p, err := s.installed.Get(ctx, func(ctx context.Context) (program, error) {
		defer timing.StartPreparing(ctx)()
		return s.release.install(ctx)
	})
	if err != nil {
		return nil, fmt.Errorf("cannot install %s: %w", s.release.version, err)
	}
	world := sandboxscan.World{
		Args:   slices.Concat(p.args, s.args),
		Env:    append([]sandboxscan.Variable{{Name: "HOME", Value: worlds.DefaultHome}}, s.env...),
		Limits: sandboxscan.Limits{Timeout: timeLimit, Memory: min(2<<30, memcap.Tools()), Output: 64 << 20},
	}
	for i, in := range inputs {
		world.Files = append(world.Files, sandboxscan.File{Path: path.Join(inputFolder, strconv.Itoa(i), in.shownAs), Content: in.content})
	}
	trace, err := p.tool.Run(ctx, world)
	if err != nil {
		return nil, err
	}
	if trace.End.Status != sandboxscan.Exited {
		return nil, fmt.Errorf("the scanner %s", trace.End)
	}
	// The exit code cannot tell a finding from a crash.
	alerts, err := s.parse(trace.Stdout)
	if err != nil {
		return nil, fmt.Errorf("the scanner %s and gave no report: %s", trace.End, complaint(trace.Stderr))
	}
	return byInput(alerts, world.Files)
}

// A program is an installed scanner. The arguments come before the adapter's.
type program struct {
	tool sandboxscan.Tool
	args []string
}

func newProgram(path string, mounts []string, args ...string) program {
	return program{dynamic.NewCommand(dynamic.Command{Program: path, Dir: mounts[0], Mounts: mounts}), args}
}

func byInput(alerts []alert, shown []sandboxscan.File) ([][]alert, error) {
	indices := map[string]int{}
	for i, f := range shown {
		indices[f.Path] = i
	}
	sorted := make([][]alert, len(shown))
	for _, a := range alerts {
		i, known := indices[files.From(inputFolder, a.file)]
		if !known {
			return nil, fmt.Errorf("the scanner reported on %.80q, which it was not given", a.file)
		}
		sorted[i] = append(sorted[i], a)
	}
	return sorted, nil
}

var errorLine = regexp.MustCompile(`(?m)^\S*(Error|ERROR)\b.*`)

// complaint returns the line that names an error, or else the last.
func complaint(stderr []byte) string {
	line := errorLine.Find(stderr)
	if line == nil {
		stderr = bytes.TrimSpace(stderr)
		line = stderr[bytes.LastIndexByte(stderr, '\n')+1:]
	}
	return quote.Shorten(string(line), 200)
}
