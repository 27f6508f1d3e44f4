package digest_test

import (
	"errors"
	"maps"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/sandboxscan/sandboxscan/internal/base/digest"
)

const hashOfABC = "ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad"

// hashedFolder has a file, a link to it, and a folder that is skipped.
func hashedFolder(t *testing.T) (root string, tree digest.Tree) {
	t.Helper()
	root, tree = t.TempDir(), digest.Tree{}
	if err := os.Symlink("file", filepath.Join(root, "link")); err != nil {
		t.Skip("it needs symbolic links")
	}
	err := errors.Join(
		os.CopyFS(root, fstest.MapFS{"file": {Data: []byte("abc")}, "skipped/inner": {}}),
		tree.Add(root, func(path string) bool { return filepath.Base(path) == "skipped" }),
	)
	if err != nil {
		t.Fatal(err)
	}
	return root, tree
}

func TestATreeHasFilesAndLinks(t *testing.T) {
	root, tree := hashedFolder(t)
	want := digest.Tree{filepath.Join(root, "file"): hashOfABC, filepath.Join(root, "link"): "link:file"}
	if !maps.Equal(tree, want) || digest.Of([]byte("abc")) != hashOfABC {
		t.Errorf("got %v", tree)
	}
}

func TestOnlyWhatWasHashedIsCopied(t *testing.T) {
	root, tree := hashedFolder(t)
	to := t.TempDir()
	err := tree.Copy("", to)
	content, _ := os.ReadFile(digest.Below(to, filepath.Join(root, "link")))
	if err != nil || string(content) != "abc" {
		t.Fatalf("got %q, %v", content, err)
	}
	if err := os.WriteFile(filepath.Join(root, "file"), []byte("abd"), 0o600); err != nil {
		t.Fatal(err)
	}
	if err := tree.Copy("", t.TempDir()); err == nil || !strings.Contains(err.Error(), "it changed after it was checked") {
		t.Errorf("after a change: got %v", err)
	}
}
