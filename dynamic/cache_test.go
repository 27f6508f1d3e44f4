package dynamic_test

import (
	"os"
	"path/filepath"
	"reflect"
	"sync"
	"testing"

	"github.com/sandboxscan/sandboxscan"
	"github.com/sandboxscan/sandboxscan/dynamic"
	"github.com/sandboxscan/sandboxscan/internal/base/cache"
	"github.com/sandboxscan/sandboxscan/internal/testing/wasmtest"
)

func TestATraceDoesNotDependOnTheCache(t *testing.T) {
	module := wasmtest.Build(t, "../corpus/_cases/trigger/leak-on-argument.go")
	folder := t.TempDir()
	t.Setenv("SANDBOXSCAN_CACHE", folder)
	// The second calls for functions that the first does not.
	worlds := []sandboxscan.World{{Args: []string{"a"}}, {Args: []string{"--reverse", "c"}}}
	plain := dynamic.NewInterpretedTool(module)
	check := func(state string, world sandboxscan.World) {
		got, err := dynamic.NewTool(module).Run(cache.With(t.Context(), cache.Open()), world)
		if want, _ := plain.Run(t.Context(), world); err != nil || !want.End.OK() || !reflect.DeepEqual(got, want) {
			t.Errorf("%s: got %+v (%v), want %+v", state, got, err, want)
		}
	}
	check("empty", worlds[0])
	var both sync.WaitGroup
	for range 2 {
		both.Go(func() { check("shared", worlds[0]) })
	}
	both.Wait()
	check("warm, for another world", worlds[1])

	entries, _ := filepath.Glob(filepath.Join(folder, "code", "*"))
	if len(entries) != 4 {
		t.Fatalf("want the metered module, a plan, its part of the module and machine code, and got %q", entries)
	}
	for _, path := range entries {
		content, err := os.ReadFile(path)
		content[len(content)/2]++
		if err != nil || os.WriteFile(path, content, 0o600) != nil {
			t.Fatal("cannot damage ", path)
		}
	}
	check("damaged", worlds[0])
	t.Setenv("SANDBOXSCAN_CACHE", filepath.Join(entries[0], "not a folder"))
	check("unwritable", worlds[0])
}
