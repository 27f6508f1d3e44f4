// Package doctor finds out what this machine can do, by trying it.
package doctor

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os/exec"
	"strings"

	"github.com/sandboxscan/sandboxscan/dynamic"
	"github.com/sandboxscan/sandboxscan/internal/base/quote"
	"github.com/sandboxscan/sandboxscan/internal/research/compile"
	"github.com/sandboxscan/sandboxscan/internal/research/stage"
	"github.com/sandboxscan/sandboxscan/internal/sandbox/native/jail"
	"github.com/sandboxscan/sandboxscan/internal/world/worlds"
)

// A Report has a check for each thing that some command needs.
type Report struct {
	SchemaVersion int     `json:"schema_version"`
	Checks        []Check `json:"checks"`
}

// A Check has in Detail what was found, or else what is wrong and how to fix it.
type Check struct {
	Name   string `json:"name"`
	For    string `json:"for"`
	OK     bool   `json:"ok"`
	Detail string `json:"detail"`
}

// Examine runs every check.
func Examine(ctx context.Context) Report {
	return Report{SchemaVersion: 1, Checks: []Check{
		Check{Name: "isolation", For: "scanning native servers"}.with(Isolation(ctx)),
		Check{Name: "npm", For: "scan npm:NAME, and --fetch with npx"}.with(find("npm", "install Node.js")),
		Check{Name: "go", For: "bench, paper and corpus"}.with(compile.Version(ctx, ".go")),
		Check{Name: "c", For: "the cases in C"}.with(compile.Version(ctx, ".c")),
		Check{Name: "rust", For: "the cases in Rust"}.with(compile.Version(ctx, ".rs")),
		Check{Name: "node", For: "the cases in Node"}.with(interpreterVersion(ctx, "server.js")),
		Check{Name: "python", For: "the cases in Python"}.with(interpreterVersion(ctx, "server.py")),
		Check{Name: "uv", For: "--fetch with uvx, uv run and pipx run"}.with(find("uv", "install it, as with pipx install uv")),
	}}
}

// with returns the check with its outcome.
func (c Check) with(found string, err error) Check {
	if err != nil {
		return Check{c.Name, c.For, false, err.Error()}
	}
	return Check{c.Name, c.For, true, found}
}

func interpreterVersion(ctx context.Context, entry string) (string, error) {
	_, version, err := new(stage.Stager).Interpreter(ctx, entry)
	return version, err
}

// Isolation runs a command in the native sandbox, and returns the measures that were applied.
func Isolation(ctx context.Context) (string, error) {
	trace, err := dynamic.NewCommand(dynamic.Command{Program: "true", Dir: "/"}).Run(ctx, worlds.ForScan(0))
	if unavailable, ok := errors.AsType[jail.Unavailable](err); ok {
		return "", fmt.Errorf("%s; %s", unavailable.Cause, unavailable.Fix)
	}
	if err == nil && !trace.End.OK() {
		err = fmt.Errorf("the command true %s in the sandbox", trace.End)
	}
	return strings.Join(trace.Isolation, ", "), err
}

func find(program, howToGet string) (string, error) {
	path, err := exec.LookPath(program)
	if err != nil {
		return "", errors.New("there is no " + program + " on PATH; " + howToGet)
	}
	return path, nil
}

// Write writes a line for each check.
func (r Report) Write(w io.Writer) error {
	var out strings.Builder
	for _, c := range r.Checks {
		answer := map[bool]string{true: "yes", false: "NO"}[c.OK]
		fmt.Fprintf(&out, "%-3s  %-9s  for %s: %s\n", answer, c.Name, c.For, quote.Line(c.Detail))
	}
	_, err := io.WriteString(w, out.String())
	return err
}
