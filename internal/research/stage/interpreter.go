package stage

import (
	"context"
	"fmt"
	"path"
	"strings"

	"github.com/sandboxscan/sandboxscan/dynamic"
	"github.com/sandboxscan/sandboxscan/internal/base/child"
	"github.com/sandboxscan/sandboxscan/internal/world/worlds"
)

// A language says how to find and question its interpreter.
type language struct {
	name, program string
	// evaluate is the flag that takes code. describe prints the interpreter's
	// real path, since PATH may have only a version manager's shim, and then its version.
	evaluate, describe string
}

var (
	node   = language{"Node.js", "node", "-e", `console.log(process.execPath + "\n" + process.versions.node)`}
	python = language{"Python", "python3", "-c", `import sys; print(sys.executable); print(sys.version.split()[0])`}
)

// languages are by the name of a case's entry.
var languages = map[string]language{"server.js": node, "server.mjs": node, "server.cjs": node, "server.py": python}

// IsEntry reports whether a file's name makes its folder a server.
func IsEntry(name string) bool { return languages[path.Base(name)] != language{} }

// Interpreter returns the program that runs an entry such as server.js, once it
// has been seen to run in the sandbox. An error says what is missing.
func (s *Stager) Interpreter(ctx context.Context, entry string) (program, version string, err error) {
	l := languages[entry]
	described, err := s.once(l.name, func() (string, error) {
		output, err := child.Command(ctx, l.program, l.evaluate, l.describe).Output()
		if err != nil {
			return "", fmt.Errorf("the cases in %s need %s on PATH; install %[1]s", l.name, l.program)
		}
		return string(output), nil
	})
	if err != nil {
		return "", "", err
	}
	program, version, _ = strings.Cut(strings.TrimSpace(described), "\n")
	if err := s.evaluate(ctx, program, l, "0"); err != nil {
		return "", "", fmt.Errorf("the cases in %s need the native sandbox: %w", l.name, err)
	}
	return program, l.name + " " + version, nil
}

// evaluate runs a line of code in the sandbox, where it sees what a case would.
func (s *Stager) evaluate(ctx context.Context, program string, l language, code string) error {
	_, err := s.once(program+" "+code, func() (string, error) {
		world := worlds.ForScan(0)
		world.Args = []string{l.evaluate, code}
		trace, err := dynamic.NewCommand(dynamic.Command{Program: program, Dir: "/"}).Run(ctx, world)
		if err == nil && !trace.End.OK() {
			err = fmt.Errorf("%s %s", program, trace.End)
		}
		return "", err
	})
	return err
}
