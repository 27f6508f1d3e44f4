package files_test

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"github.com/sandboxscan/sandboxscan/internal/base/files"
)

func provide(folder, content string, meanwhile func() error) error {
	return files.Provide(folder, []string{"done"}, func(work string) (string, error) {
		return work, errors.Join(os.WriteFile(filepath.Join(work, "done"), []byte(content), 0o600), meanwhile())
	})
}

func nothing() error { return nil }

func checkProvided(t *testing.T, folder, want string, beside ...string) {
	t.Helper()
	if got, err := os.ReadFile(filepath.Join(folder, "done")); string(got) != want {
		t.Errorf("got %q, %v, want %q", got, err, want)
	}
	var names []string
	entries, _ := os.ReadDir(filepath.Dir(folder))
	for _, entry := range entries {
		names = append(names, entry.Name())
	}
	if !slices.Equal(names, beside) {
		t.Errorf("the cache holds %v, want %v", names, beside)
	}
}

func TestAFolderAppearsOnlyWhenWhole(t *testing.T) {
	folder, failure := filepath.Join(t.TempDir(), "cache", "a"), errors.New("failed")
	if err := provide(folder, "half", func() error { return failure }); !errors.Is(err, failure) {
		t.Errorf("got %v", err)
	}
	checkProvided(t, folder, "")
	must(t, provide(folder, "first", nothing))
	must(t, provide(folder, "second", func() error { return failure }))
	checkProvided(t, folder, "first", "a")
}

func TestTheQuickerOfTwoKeepsItsFolder(t *testing.T) {
	folder := filepath.Join(t.TempDir(), "a")
	must(t, provide(folder, "slow", func() error { return provide(folder, "quick", nothing) }))
	checkProvided(t, folder, "quick", "a")
}

func TestDamagedAndAbandonedFoldersAreRemoved(t *testing.T) {
	cache := t.TempDir()
	for name, age := range map[string]time.Duration{"a": 0, "old": 48 * time.Hour, "partial-busy": time.Minute, "partial-left": 48 * time.Hour} {
		must(t, os.MkdirAll(filepath.Join(cache, name, "inner"), 0o700))
		must(t, os.Chtimes(filepath.Join(cache, name), time.Time{}, time.Now().Add(-age)))
	}
	must(t, provide(filepath.Join(cache, "a"), "new", nothing))
	checkProvided(t, filepath.Join(cache, "a"), "new", "a", "old", "partial-busy")
}
