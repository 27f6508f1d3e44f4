package dynamic_test

import (
	"io/fs"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/sandboxscan/sandboxscan/dynamic"
	"github.com/sandboxscan/sandboxscan/internal/testing/wasmtest"
	"github.com/sandboxscan/sandboxscan/internal/world/worlds"
)

func contentsOf(folder string) map[string]string {
	contents := map[string]string{}
	_ = filepath.WalkDir(folder, func(path string, _ fs.DirEntry, _ error) error {
		content, _ := os.ReadFile(path)
		contents[path] = string(content)
		return nil
	})
	return contents
}

// testLayer is a part of TestConfinement, so that it runs as two users.
func testLayer(e errand) {
	if !slices.Contains(e.run("read", "/dev/null").Isolation, "overlay") {
		wasmtest.Lacks(e, "needs a kernel that allows overlays here")
	}
	e.prints("ok", "listen-unix", "/tmp/own.sock")

	const script = `cd "$(dirname "$0")"; cat .env ../.env count.json made.txt gone.txt
		echo 2 >next; mv next count.json; echo made >>made.txt; rm gone.txt; echo more >>deep/app.log; mkdir -p ../logs; echo x >../logs/x`
	// A project with a private file is shown in parts, and any other whole.
	for _, shape := range []struct{ project, private string }{{"whole", ""}, {"a,b:c", ".env"}, {"parts", "src/.env"}, {"node_modules/p", ""}} {
		project := filepath.Join(e.TempDir(), shape.project)
		for name, content := range map[string]string{
			"package.json": "{}", "src/run.sh": script, "src/count.json": "1\n", "src/gone.txt": "", "src/deep/app.log": "old\n", shape.private: "private",
		} {
			if name != "" {
				_ = os.Chmod(plant(e.T, filepath.Join(project, name), content), 0o644)
			}
		}
		host := contentsOf(project)
		tool, world := dynamic.NewCommand(dynamic.Command{Program: "sh", Dir: "/"}), e.world(project+"/src/run.sh")
		first := runTool(e.T, tool, world)
		written := map[string]string{}
		for _, w := range first.Written {
			written[strings.TrimPrefix(w.Path, project)] = string(w.Content)
		}
		want := map[string]string{"/src/count.json": "2\n", "/src/made.txt": "made\n", "/src/deep/app.log": "more\n", "/logs/x": "x\n"}
		if string(first.Stdout) != "1\n" || !maps.Equal(written, want) || !slices.Contains(first.Isolation, "overlay") {
			e.Errorf("in %s it printed %q and %q, and wrote %q under %s", shape.project, first.Stdout, first.Stderr, written, first.Isolation)
		}
		if second := runTool(e.T, tool, worlds.Restarted(world, first.Left)); string(second.Stdout) != "2\nmade\n" {
			e.Errorf("in %s, started again, it printed %q and %q", shape.project, second.Stdout, second.Stderr)
		}
		if now := contentsOf(project); !maps.Equal(now, host) {
			e.Errorf("the host now has %q", now)
		}
	}
}

func TestAFolderAmongTheArgumentsIsAGitRepository(t *testing.T) {
	e, folder := newErrand(t), t.TempDir()
	if _, err := exec.LookPath("/usr/bin/git"); err != nil {
		wasmtest.Lacks(t, "needs git")
	}
	script := "cd " + folder + " && git fsck --strict && git status --short && git add . && git commit -qm Second && git log --format=%s"
	e.prints("?? notes.txt\nSecond\nStart the project\nok\n", "shell", script, folder)
}
