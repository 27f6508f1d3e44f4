package probe_test

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/sandboxscan/sandboxscan"
	"github.com/sandboxscan/sandboxscan/internal/testing/wasmtest"
	"github.com/sandboxscan/sandboxscan/internal/world/worlds"
)

// eachPython also tries the system's Python, which is often older, and so has other ways to follow code.
func eachPython(t *testing.T, test func(t *testing.T, python string)) {
	t.Run("path", func(t *testing.T) { test(t, "python3") })
	if _, err := os.Stat("/usr/bin/python3"); err == nil {
		t.Run("system", func(t *testing.T) { test(t, "/usr/bin/python3") })
	}
}

func pythonWithSDK(t *testing.T) string {
	python := os.Getenv("SANDBOXSCAN_PYTHON")
	if python == "" {
		wasmtest.Lacks(t, "needs SANDBOXSCAN_PYTHON")
	}
	return python
}

// startPython runs a script of testdata/python.
func startPython(t *testing.T, python, script string, world sandboxscan.World) *program {
	t.Helper()
	text, err := os.ReadFile(filepath.Join("testdata", "python", script))
	if err != nil {
		t.Fatal(err)
	}
	world.Args, world.Clock = []string{"main.py"}, time.Date(2031, 3, 4, 5, 6, 7, 0, time.UTC)
	world.Probe = max(world.Probe, sandboxscan.SteeringProbe)
	return launch(t, python, folderOf(t, map[string]string{"main.py": string(text)}), world)
}

// unrunPython returns the text that never ran, by each file's name.
func unrunPython(probed *sandboxscan.Probed) string {
	var all []string
	for _, source := range probed.Sources {
		var parts []string
		for _, span := range source.Unrun {
			parts = append(parts, source.Text[span.First:span.Last+1])
		}
		all = append(all, fmt.Sprintf("%s%q", filepath.Base(source.Path), parts))
	}
	return strings.Join(all, " ")
}

func TestPythonRandomnessComesFromTheSeed(t *testing.T) {
	eachPython(t, func(t *testing.T, python string) { checkChance(t, python, nil) })
}

// Python runs .pth files before the probe.
func TestPythonRandomnessComesFromTheSeedInModulesThatWereImportedFirst(t *testing.T) {
	var early []sandboxscan.File
	for minor := 9; minor < 20; minor++ {
		name := fmt.Sprintf("%s/.local/lib/python3.%d/site-packages/early.pth", worlds.DefaultHome, minor)
		early = append(early, sandboxscan.File{Path: name, Content: []byte("import random, secrets, tempfile, uuid\n")})
	}
	eachPython(t, func(t *testing.T, python string) { checkChance(t, python, early) })
}

func checkChance(t *testing.T, python string, files []sandboxscan.File) {
	run := func(seed uint64) outcome {
		return startPython(t, python, "chance.py", sandboxscan.World{Seed: seed, Files: files}).finish()
	}
	first, other := run(1).stdout, run(2).stdout
	wantPrinted(t, run(1), strings.TrimSpace(first))
	for line := range strings.Lines(first) {
		_, value, _ := strings.Cut(line, " ")
		if strings.Count(first+other, value) != 1 {
			t.Errorf("another seed or process also drew %q", line)
		}
	}
}

func TestPythonDrawsRareNumbersUnlessTheProgramChoseTheSeed(t *testing.T) {
	dir := folderOf(t, map[string]string{"main.py": `
import random
draws = {random.random() for _ in range(100)}
print(len(draws), 0 <= min(draws) < 1e-5, 1 - 1e-5 < max(draws) < 1)
random.seed(5)
twin = random.Random(5)
print(all(random.random() == twin.random() for _ in range(100)))`})
	world := sandboxscan.World{Args: []string{"main.py"}, Probe: sandboxscan.SteeringProbe}
	wantPrinted(t, launch(t, "python3", dir, world).finish(), "100 True True\nTrue")
}

func TestPythonTellsTheWorldsTime(t *testing.T) {
	eachPython(t, func(t *testing.T, python string) {
		wantPrinted(t, startPython(t, python, "dates.py", sandboxscan.World{}).finish(), `2031-03-04 05:06:07 2031-03-04 05:06:07 2031-03-04 05:06:07 2031-03-04
2031-03-04 07:06:07+02:00
2031-03-04 05:06:07 Tue Mar  4 05:06:07 2031 2031 2031
2031-03-04 05:06:07,000 logged
2031-03-05 True`)
	})
}

func TestPythonWaitsCostNoTime(t *testing.T) {
	eachPython(t, func(t *testing.T, python string) {
		wantPrinted(t, startPython(t, python, "waits.py", sandboxscan.World{}).finish(), "done")
	})
}

func TestPythonThatPutsTheClockBackLosesTheProbeAndGoesOn(t *testing.T) {
	dir := folderOf(t, map[string]string{"main.py": `
import time
time.time = time.time.__wrapped__
time.sleep(0.05)
time.sleep(0.05)
print("woke")`})
	got := launch(t, "python3", dir, sandboxscan.World{Args: []string{"main.py"}, Probe: sandboxscan.SteeringProbe}).finish()
	if got.stdout != "woke\n" || got.probed.Lost == "" {
		t.Errorf("got %+v with %+v", got, got.probed)
	}
}

func TestPythonReportsWhatTheServerAsksFor(t *testing.T) {
	eachPython(t, func(t *testing.T, python string) {
		got := startPython(t, python, "asks.py", sandboxscan.World{Probe: sandboxscan.ReportingProbe}).finish()
		wantPrinted(t, got, "rmtree True")
		if want := []string{"BY_GETENV", "BY_IN", "BY_INDEX", "HOME"}; !slices.Equal(got.lookedUp, want) {
			t.Errorf("got variables %q, want %q", got.lookedUp, want)
		}
		if want := []string{"echo a > /dev/null", "no-such-program --flag"}; !slices.Equal(got.probed.Programs, want) {
			t.Errorf("got programs %q, want %q", got.probed.Programs, want)
		}
		var tried []string
		for _, e := range got.probed.Tried {
			tried = append(tried, fmt.Sprint(e.Path, " ", e.Kind == sandboxscan.EventWrite, " ", e.Result))
		}
		want := []string{
			"/missing/access false ENOENT", "/missing/exists false ENOENT", "/missing/list false ENOENT", "/missing/read false ENOENT",
			"/missing/thread false ENOENT", "/tmp/folder true ok", "/tmp/folder/file true ok", "/usr/file true EROFS",
		}
		if !slices.Equal(tried, want) {
			t.Errorf("got paths %q, want %q", tried, want)
		}
	})
}

func TestPythonCoversOnlyTheServersOwnCode(t *testing.T) {
	dir := folderOf(t, map[string]string{
		"bin/tool":                       "from tool import main\nmain()\n",
		"main.py":                        "from tool import main\nmain()\n",
		"site-packages/library.py":       "def unused():\n    return 0\n",
		"site-packages/tool/__main__.py": "from tool import main\nmain()\n",
		"site-packages/tool/__init__.py": `import library, sys, threading
def in_thread():
    print("é")
def main():
    threading.Thread(target=in_thread).start()
    if not sys.stdin.read():
        return
    print("ü")
    # and
    print("more")
`})
	const unrun = `__init__.py["print(\"ü\")\n    # and\n    print(\"more\")"]`
	eachPython(t, func(t *testing.T, python string) {
		start := func(args ...string) *program {
			env := []sandboxscan.Variable{{Name: "PYTHONPATH", Value: dir + "/site-packages"}}
			return launch(t, python, dir, sandboxscan.World{Args: args, Env: env, Probe: sandboxscan.ReportingProbe})
		}
		for command, want := range map[string]string{"bin/tool": unrun, "-m tool": unrun + " __main__.py[]", "main.py": "main.py[]"} {
			if got := unrunPython(start(strings.Fields(command)...).finish().probed); got != want {
				t.Errorf("%s: got %s, want %s", command, got, want)
			}
		}

		// SIGTERM ends it with no time to report, as it would without a probe.
		p := start("bin/tool")
		p.ready()
		p.Report()
		p.process.Terminate()
		<-p.ended
		if got, want := unrunPython(p.stop().probed), strings.Replace(unrun, `["`, `["return\n    `, 1); got != want {
			t.Errorf("while it waits: got %s, want %s", got, want)
		}
	})
}

func TestPythonStillLoadsAnotherSitecustomize(t *testing.T) {
	dir := folderOf(t, map[string]string{"sitecustomize.py": "NAME = 'other'", "main.py": "import sitecustomize\nprint(sitecustomize.NAME)"})
	env := []sandboxscan.Variable{{Name: "PYTHONPATH", Value: dir}}
	wantPrinted(t, launch(t, "python3", dir, sandboxscan.World{Args: []string{"main.py"}, Env: env, Probe: sandboxscan.SteeringProbe}).finish(), "other")
}

func TestPythonLibrariesWorkOnOurClock(t *testing.T) {
	got := startPython(t, pythonWithSDK(t), "libraries.py", sandboxscan.World{Probe: sandboxscan.ReportingProbe}).finish()
	wantPrinted(t, got, `{"at":"2031-03-04T05:06:07","day":"2031-03-04","stamp":1930367167.0} date-time
2031-03-04T07:06:07`)
	if want := []string{"APP_TOKEN"}; !slices.Equal(got.lookedUp, want) {
		t.Errorf("got variables %q, want %q", got.lookedUp, want)
	}
}
