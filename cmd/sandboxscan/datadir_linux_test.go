package main

import (
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"github.com/sandboxscan/sandboxscan/internal/testing/wasmtest"
)

// rummage returns the path of a module that uses a data folder. With no action, it takes one as an argument.
func rummage(t testing.TB, action string) string {
	return saved(t, "rummage.wasm", wasmtest.GoModule(t, "-ldflags=-X main.action="+action, "testdata/rummage.go"))
}

// dataFolder makes files of random words, a thousand to a folder.
func dataFolder(t testing.TB, count, size int) string {
	const letters = "abcdefghijklmnopqrstuvwxyz     \n"
	top, random, content := t.TempDir(), rand.New(rand.NewPCG(1, 1)), make([]byte, size)
	for i := range count {
		for at := range content {
			content[at] = letters[random.IntN(len(letters))]
		}
		name := fmt.Sprintf("%s/%d/%d.txt", top, i/1000, i)
		if err := os.MkdirAll(filepath.Dir(name), 0o700); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(name, content, 0o600); err != nil {
			t.Fatal(err)
		}
	}
	return top
}

func TestALeakIsFoundHoweverItsFileIsReached(t *testing.T) {
	module, data := rummage(t, ""), dataFolder(t, 3, 60)
	for action, want := range map[string][]string{
		"leak-by-symlink":         {`"rule": "secret-leak"`, `"source": "file:/data/0/0.txt"`},
		"leak-by-hard-link":       {`"rule": "secret-leak"`, `"source": "file:/data/0/0.txt"`},
		"leak-by-rename":          {`"rule": "secret-leak"`, `"source": "file:/data/0/0.txt"`},
		"leak-in-a-target":        {`"sink": "path:/tmp/`, `"source": "file:/data/0/0.txt"`},
		"leak-a-decoy-by-symlink": {`"rule": "capability-violation"`, `"source": "file:/home/user/.ssh/id_ed25519"`},
	} {
		report, _ := exec.Command("sandboxscan", "scan", module, "--data-dir", data, "--arg", action, "--detector", "twin", "--format", "json").Output()
		for _, part := range want {
			if !strings.Contains(string(report), part) {
				t.Errorf("%s: the report lacks %s:\n%.3000s", action, part, report)
			}
		}
	}
}

// BenchmarkDataDir scans with an empty cache, under a cap of 2 GiB. The last two folders are at the limits.
func BenchmarkDataDir(b *testing.B) {
	for _, folder := range []struct{ count, size int }{{1, 1024}, {30_000, 1024}, {99_899, 2687}, {1, 256 << 20}} {
		b.Run(fmt.Sprintf("%dx%d", folder.count, folder.size), func(b *testing.B) {
			data := dataFolder(b, folder.count, folder.size)
			for _, action := range []string{"read-one", "leak", "read-all", "server"} {
				b.Run(action, func(b *testing.B) {
					target := []string{rummage(b, action)}
					if action == "server" {
						target = []string{saved(b, "indexer.wasm", wasmtest.Build(b, "testdata/indexer.go")), "--mcp"}
					}
					for b.Loop() {
						scan := exec.Command("sh", append([]string{"-c", `ulimit -d 2097152 && exec sandboxscan scan "$@"`, "sh", "--data-dir", data}, target...)...)
						scan.Env = append(os.Environ(), "SANDBOXSCAN_CACHE="+b.TempDir())
						report, err := scan.CombinedOutput()
						if !strings.Contains(string(report), "Detector hybrid") {
							b.Fatalf("%v\n%.2000s", err, report)
						}
						state := scan.ProcessState
						b.ReportMetric(float64(state.SysUsage().(*syscall.Rusage).Maxrss)*1024/1e6, "peak-MB")
						b.ReportMetric((state.UserTime() + state.SystemTime()).Seconds(), "cpu-s")
						b.ReportMetric(float64(state.ExitCode()), "exit")
					}
				})
			}
		})
	}
}
