package stage

import (
	"cmp"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/sandboxscan/sandboxscan/internal/base/files"
)

func TestTheCopyIsMendedAndKeepsSharedFilesInReach(t *testing.T) {
	t.Setenv("SANDBOXSCAN_CACHE", t.TempDir())
	server := Server{Entry: "server.js", Files: map[string][]byte{"server.js": []byte("a"), "../../lib/shared.js": []byte("b")}}
	root, folder, err := write(server, "")
	if err := cmp.Or(err, os.WriteFile(filepath.Join(folder, "server.js"), []byte("damaged"), 0o600)); err != nil {
		t.Fatal(err)
	}
	if _, _, err := write(server, ""); err != nil {
		t.Fatal(err)
	}
	for path, want := range map[string]string{filepath.Join(folder, "server.js"): "a", filepath.Join(root, "lib", "shared.js"): "b"} {
		if got, err := os.ReadFile(path); string(got) != want {
			t.Errorf("%s holds %q (%v)", path, got, err)
		}
	}
}

func TestAServersOwnPackagesLeaveRoomForThoseAboveIt(t *testing.T) {
	t.Setenv("SANDBOXSCAN_CACHE", t.TempDir())
	modules := t.TempDir()
	if err := os.CopyFS(modules, fstest.MapFS{"far/package.json": {}}); err != nil {
		t.Fatal(err)
	}
	server := Server{Entry: "server.js", Files: map[string][]byte{"server.js": {}, "node_modules/near/package.json": {}}}
	root, folder, err := write(server, modules)
	if err != nil {
		t.Fatal(err)
	}
	for _, path := range []string{filepath.Join(folder, nodeModules, "near"), filepath.Join(root, nodeModules, "far")} {
		if _, err := os.Stat(path); err != nil {
			t.Error(err)
		}
	}
}

func TestNodePackagesAreThoseThatNodeWouldFind(t *testing.T) {
	top := files.Real(t.TempDir())
	installed := fstest.MapFS{"node_modules/far/package.json": {}, "family/case/node_modules/near/package.json": {}}
	if err := os.CopyFS(top, installed); err != nil {
		t.Fatal(err)
	}
	server := Server{Folder: filepath.Join(top, "family", "case"), Files: map[string][]byte{"node_modules/near/package.json": {}}, Needs: []string{"near", "far"}}
	if modules, err := new(Stager).nodePackages(t.Context(), server); err != nil || modules != filepath.Join(top, "node_modules") {
		t.Errorf("got %q, %v", modules, err)
	}
	server.Needs = append(server.Needs, "absent")
	if _, err := new(Stager).nodePackages(t.Context(), server); err == nil || !strings.Contains(err.Error(), "absent is not installed") {
		t.Errorf("got %v", err)
	}
}

func TestAMissingInterpreterLeavesAServerUnavailable(t *testing.T) {
	t.Setenv("PATH", t.TempDir())
	for entry, want := range map[string]string{"server.js": "install Node.js", "server.py": "install Python"} {
		build, _, err := new(Stager).Stage(t.Context(), Server{Entry: entry})
		if err != nil || !strings.Contains(build.Unavailable, want) {
			t.Errorf("%s: got %+v, %v", entry, build, err)
		}
	}
}
