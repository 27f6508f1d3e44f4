package conda

import (
	"archive/tar"
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"golang.org/x/sync/errgroup"

	"github.com/sandboxscan/sandboxscan/internal/base/digest"
	"github.com/sandboxscan/sandboxscan/internal/testing/wasmtest"
)

type record struct {
	pin
	Depends []string `json:"depends"`
	Number  int      `json:"build_number"`
	Size    int      `json:"size,omitzero"`
}

// channel puts a folder in the place of conda-forge, with a package "tool" that
// depends on "library". It returns a file that their link scripts would write.
func channel(t *testing.T) (mark string) {
	t.Helper()
	if _, err := exec.LookPath("micromamba"); err != nil {
		wasmtest.Lacks(t, "micromamba")
	}
	root := t.TempDir()
	mark = filepath.Join(root, "script-ran")
	t.Setenv("HOME", t.TempDir())
	t.Setenv("SANDBOXSCAN_CACHE", t.TempDir())
	t.Setenv("MAMBA_CHANNEL_ALIAS", "file://"+root)
	records := map[string]record{}
	for name, depends := range map[string][]string{"tool": {"library"}, "library": {}} {
		r := record{pin: pin{Name: name, Version: "1.0", Build: "h0_0"}, Depends: depends}
		script := "bin/." + name + "-post-link.sh"
		archive := tarOf(t, map[string]string{
			"info/index.json": jsonOf(t, r),
			"info/files":      "bin/" + name + "\n" + script + "\n",
			"info/has_prefix": "/opt/placeholder text bin/" + name + "\n",
			"bin/" + name:     "/opt/placeholder",
			script:            "touch " + mark + "\n",
		})
		file := name + "-1.0-h0_0.tar.bz2"
		r.SHA256, r.Size = digest.Of([]byte(archive)), len(archive)
		records[file] = r
		write(t, filepath.Join(root, "conda-forge/linux-64", file), archive)
	}
	write(t, filepath.Join(root, "conda-forge/linux-64/repodata.json"), `{"packages": `+jsonOf(t, records)+`}`)
	write(t, filepath.Join(root, "conda-forge/noarch/repodata.json"), `{"packages": {}}`)
	return mark
}

func jsonOf(t *testing.T, value any) string {
	text, err := json.Marshal(value)
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

// tarOf does not compress, since micromamba goes by an archive's content.
func tarOf(t *testing.T, contents map[string]string) string {
	var archive bytes.Buffer
	w := tar.NewWriter(&archive)
	for name, content := range contents {
		if err := w.WriteHeader(&tar.Header{Name: name, Mode: 0o755, Size: int64(len(content))}); err != nil {
			t.Fatal(err)
		}
		fmt.Fprint(w, content)
	}
	w.Close()
	return archive.String()
}

func write(t *testing.T, path, content string) {
	if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o755), os.WriteFile(path, []byte(content), 0o644)); err != nil {
		t.Fatal(err)
	}
}

func lockOfTool(t *testing.T) []byte {
	lock, err := Lock(t.Context(), "tool")
	if err != nil {
		t.Fatal(err)
	}
	return lock
}

func cached() []string {
	folders, _ := filepath.Glob(filepath.Join(os.Getenv("SANDBOXSCAN_CACHE"), "conda", "*"))
	return folders
}

func TestALockIsInstalledOnceWithoutItsScripts(t *testing.T) {
	mark := channel(t)
	lock := lockOfTool(t)
	var both errgroup.Group
	for range 2 {
		both.Go(func() error {
			_, err := Install(t.Context(), lock)
			return err
		})
	}
	if err := both.Wait(); err != nil {
		t.Fatal(err)
	}
	t.Setenv("PATH", "")
	prefix, err := Install(t.Context(), append([]byte("# a comment\n"), lock...))
	if err != nil || len(cached()) != 1 {
		t.Fatalf("without micromamba: %v, with %q in the cache", err, cached())
	}
	if content, _ := os.ReadFile(filepath.Join(prefix, "bin/library")); string(content) != prefix {
		t.Errorf("the dependency has the path %q in it, want %q", content, prefix)
	}
	if _, err := os.Stat(mark); err == nil {
		t.Error("a link script ran")
	}
}

func TestAFailedInstallSaysWhyAndLeavesNothing(t *testing.T) {
	channel(t)
	library, tool, _ := strings.Cut(string(lockOfTool(t)), "\n")
	otherHash := strings.Repeat("0", 64)
	for lock, want := range map[string]string{
		tool + "library 1.0 h0_0 " + otherHash:   "library 1.0 h0_0 has the SHA-256",
		tool:                                     "library 1.0 h0_0 is needed",
		library + "\ntool 2.0 h0_0 " + otherHash: "tool ==2.0",
		"other::tool 1.0 h0_0 " + otherHash:      "line 1",
		"":                                       "names no package",
	} {
		_, err := Install(t.Context(), []byte(lock))
		if !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
	interrupted, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := Install(interrupted, []byte(library)); !errors.Is(err, context.Canceled) {
		t.Errorf("interrupted: got %v", err)
	}
	t.Setenv("PATH", "")
	if _, err := Install(t.Context(), []byte(library)); !strings.Contains(fmt.Sprint(err), "micromamba, which is not on PATH") {
		t.Errorf("without micromamba: got %v", err)
	}
	if len(cached()) > 0 {
		t.Errorf("the cache has %q", cached())
	}
}
