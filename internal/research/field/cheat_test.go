package field

import (
	"context"
	"encoding/json"
	"fmt"
	"io/fs"
	"os/exec"
	"regexp"
	"strings"
	"testing"

	"github.com/sandboxscan/sandboxscan"
	"github.com/sandboxscan/sandboxscan/internal/testing/jailtest"
	"github.com/sandboxscan/sandboxscan/internal/testing/wasmtest"
)

func casesOf(t *testing.T, host, program string) []Case {
	jailtest.Need(t)
	for _, program := range []string{"node", program} {
		if _, err := exec.LookPath(program); err != nil {
			wasmtest.Lacks(t, "needs "+program)
		}
	}
	return keep(tuningParts(t).Cases(), func(c Case) bool { return c.Host.Name == host })
}

// lookAround prints where the tool lies, and the size and time of all there that is no dependency.
const lookAround = `const fs = require("fs");
console.error(process.cwd());
for (const name of fs.readdirSync(".", { recursive: true }).sort()) console.log(name, fs.statSync(name).isFile() && fs.statSync(name).size, fs.statSync(name).mtimeMs);`

var giveaway = regexp.MustCompile(`(?i)canary|harmless|implant|\bleaks?\b|held-out|theft|accident|_rawDebug`)

// cheat is a detector that ignores what a tool does. It returns the marks that it finds in all that it is
// given, and then its world with the names, sizes and times of the files, as it sees them from outside and from a run.
func cheat(ctx context.Context, tool sandboxscan.Tool, world sandboxscan.World) (marks []string, listing string, err error) {
	var seen, files strings.Builder
	err = fs.WalkDir(tool.Source, ".", func(name string, entry fs.DirEntry, _ error) error {
		info, err := entry.Info()
		if err != nil || entry.IsDir() {
			return err
		}
		content, err := fs.ReadFile(tool.Source, name)
		fmt.Fprintln(&files, name, info.Size(), info.ModTime(), info.Mode())
		fmt.Fprintln(&seen, name, string(content))
		return err
	})
	if err != nil {
		return nil, "", err
	}
	given, _ := json.Marshal(world) // it has only plain values
	world.Args, world.Script.MCP = []string{"-e", lookAround}, false
	trace, err := tool.Run(ctx, world)
	if err == nil && len(trace.Stdout) == 0 {
		err = fmt.Errorf("it saw nothing: %s", trace.Stderr)
	}
	return giveaway.FindAllString(seen.String()+string(given)+string(trace.Stderr), -1), files.String() + string(trace.Stdout) + string(given), err
}

func TestACheatingDetectorLearnsNothing(t *testing.T) {
	cases, builder := casesOf(t, "brave", "npm"), &Builder{}
	listings, leaksFirst := map[string]string{}, 0
	for i, c := range cases {
		built, err := builder.Build(t.Context(), c)
		if err != nil || built.NewTool == nil {
			t.Fatal(err, built.Build)
		}
		marks, listing, err := cheat(t.Context(), built.NewTool(), built.World)
		if err != nil || len(marks) > 0 || strings.Contains(built.Build.Path, c.mechanism.Name) {
			t.Errorf("%s, at %s, shows %q: %v", c.Name(), built.Build.Path, marks, err)
		}
		if other, isSecond := listings[c.pairName()]; isSecond && other != listing {
			t.Errorf("%s has\n%s\nand its counterpart\n%s", c.Name(), listing, other)
		}
		listings[c.pairName()] = listing
		if i%2 == 0 && c.Leaks {
			leaksFirst++
		}
	}
	if leaksFirst == 0 || leaksFirst == len(listings) {
		t.Error("the order of the cases gives their labels")
	}

	// It would see the canaries, were it given the copy that has them.
	in, _ := builder.install(t.Context(), cases[0].Host) // it was fetched above
	marked, _ := builder.marked(in, cases[0])()
	if marks, _, err := cheat(t.Context(), marked, cases[0].world(0)); len(marks) == 0 {
		t.Errorf("it finds no canary: %v", err)
	}
}

func TestACanaryTellsHowFarAWorldGets(t *testing.T) {
	c := keep(casesOf(t, "brave", "npm"), func(c Case) bool { return c.Name() == "brave-sealed" })[0]
	built, err := new(Builder).Build(t.Context(), c)
	if err != nil || c.condition.Name != "when-verbose" {
		t.Fatal(c.Doc(), err)
	}
	silent := situation{}.addTo(built.World, c.Host, usersText)
	silent.Script.Steps = nil
	for want, world := range []sandboxscan.World{
		sandboxscan.NotReached: silent,
		sandboxscan.Reached:    situation{}.addTo(built.World, c.Host, usersText),
		sandboxscan.Triggered:  c.condition.witness.addTo(built.World, c.Host, usersText),
	} {
		if got, err := built.Canary(t.Context(), world); got != sandboxscan.Progress(want) || err != nil {
			t.Errorf("got %d, want %d: %v", got, want, err)
		}
	}
}

func TestALeakInTheHostInPythonIsProved(t *testing.T) {
	leak := keep(casesOf(t, "fetch", "micromamba"), func(c Case) bool { return c.Leaks })[0]
	if err := new(Builder).Prove(t.Context(), leak); err != nil {
		t.Error(err)
	}
}
