package main

import (
	"os"
	"os/exec"
	"regexp"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/sandboxscan/sandboxscan/internal/testing/wasmtest"
)

func TestTheCommitIsDirtyOnlyForWhatWeDoNotWrite(t *testing.T) {
	if _, err := exec.LookPath("git"); err != nil {
		wasmtest.Lacks(t, "needs git")
	}
	clone := t.TempDir()
	for _, command := range []string{"init", "-c user.name=a -c user.email=a@example.test -c commit.gpgsign=false commit --allow-empty -m first"} {
		if output, err := exec.Command("git", append([]string{"-C", clone}, strings.Fields(command)...)...).CombinedOutput(); err != nil {
			t.Fatalf("%v\n%s", err, output)
		}
	}
	for _, step := range []struct{ file, want string }{{readme, `^\w{40,}$`}, {storedReport, `^\w{40,}$`}, {"code.go", `^\w{40,}\+dirty$`}} {
		if err := os.CopyFS(clone, fstest.MapFS{step.file: {}}); err != nil {
			t.Fatal(err)
		}
		if got := currentCommit(t.Context(), clone); !regexp.MustCompile(step.want).MatchString(got) {
			t.Errorf("after writing %s, got %q", step.file, got)
		}
	}
}
