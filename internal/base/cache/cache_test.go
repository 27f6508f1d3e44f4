package cache

import (
	"bytes"
	"os"
	"path/filepath"
	"testing"
	"time"
)

func entries(t *testing.T, c *Cache) []string {
	t.Helper()
	paths, err := filepath.Glob(filepath.Join(c.folder, "*"))
	if err != nil {
		t.Fatal(err)
	}
	return paths
}

func TestADamagedEntryIsMissing(t *testing.T) {
	c := &Cache{folder: t.TempDir(), limit: 1 << 20}
	c.Put("key", []byte("content"))
	if string(c.Get("key")) != "content" {
		t.Fatalf("got %q", c.Get("key"))
	}
	path := entries(t, c)[0]
	whole, _ := os.ReadFile(path)
	for at := range whole {
		flipped := bytes.Clone(whole)
		flipped[at]++
		for _, damaged := range [][]byte{whole[:at], flipped} {
			if err := os.WriteFile(path, damaged, 0o600); err != nil || c.Get("key") != nil {
				t.Fatalf("%q gave %q, %v", damaged, c.Get("key"), err)
			}
		}
	}
}

func TestAnEntryIsOnlyForItsKeyAndItsBuild(t *testing.T) {
	c := &Cache{folder: t.TempDir(), limit: 1 << 20}
	c.Put("one", []byte("first"))
	if other := (&Cache{c.folder, c.limit, "another build"}); other.Get("one") != nil {
		t.Error("another build read it")
	}
	if err := os.Rename(entries(t, c)[0], filepath.Join(c.folder, c.name("two"))); err != nil || c.Get("two") != nil {
		t.Errorf("got %q, %v", c.Get("two"), err)
	}
}

func TestTheLongestUnusedEntryMakesRoom(t *testing.T) {
	c := &Cache{folder: t.TempDir(), limit: 350}
	for i, key := range []string{"a", "b", "c"} {
		c.Put(key, make([]byte, 100))
		if err := os.Chtimes(filepath.Join(c.folder, c.name(key)), time.Time{}, time.Unix(int64(i+1), 0)); err != nil {
			t.Fatal(err)
		}
	}
	c.Get("a")
	c.Put("d", make([]byte, 100))
	c.Put("huge", make([]byte, 300))
	for key, kept := range map[string]bool{"a": true, "b": false, "c": true, "d": true, "huge": false} {
		if (c.Get(key) != nil) != kept {
			t.Errorf("%s: kept is not %v", key, kept)
		}
	}
}
