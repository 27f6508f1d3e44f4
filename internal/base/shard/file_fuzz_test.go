package shard_test

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"github.com/sandboxscan/sandboxscan/internal/base/shard"
)

// FuzzShards checks that two files are taken only if they are the two halves of one run.
func FuzzShards(f *testing.F) {
	const part = `{"schema_version": 1, "shard": {"index": %d, "count": %d, "total": 3, "work": "00"}, "targets": [%s]}`
	f.Add(fmt.Sprintf(part, 1, 2, "{}"), fmt.Sprintf(part, 0, 2, "{}, {}"))
	f.Add(fmt.Sprintf(part, 0, 1<<40, "{}"), fmt.Sprintf(part, 1, 1<<40, "{}"))
	f.Add(`{"schema_version": 1, "shard": {"count": 2}, "partial": {"cases": []}}`, `{"schema_version": 1, "sh`)
	folder := f.TempDir()
	f.Fuzz(func(t *testing.T, first, second string) {
		paths := []string{filepath.Join(folder, "a.json"), filepath.Join(folder, "b.json")}
		if err := errors.Join(os.WriteFile(paths[0], []byte(first), 0o600), os.WriteFile(paths[1], []byte(second), 0o600)); err != nil {
			t.Fatal(err)
		}
		all, err := shard.ReadAll(paths)
		if err != nil {
			return
		}
		for i, file := range all {
			if file.Index != i || file.Count != 2 || file.Work != all[0].Work || file.Total != all[0].Total || file.Kind != all[0].Kind {
				t.Fatalf("file %d is %+v", i, file.Shard)
			}
		}
	})
}
