package external

import (
	"io/fs"
	"os"
	"path/filepath"
	"time"
)

// fileTime is that of every file in a copy, so that none stands out as the one that a case changed.
var fileTime = time.Date(2026, 1, 1, 0, 0, 0, 0, time.UTC)

// copySource returns a new temporary folder with the regular files of a source, all with one mode and one time.
func copySource(source fs.FS) (folder string, err error) {
	folder, err = os.MkdirTemp("", "source-")
	if err != nil {
		return "", err
	}
	err = fs.WalkDir(source, ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || !entry.Type().IsRegular() {
			return err
		}
		return copyFile(source, name, filepath.Join(folder, name))
	})
	if err == nil {
		// Afterwards, since each new file changes the time of its folder.
		err = filepath.WalkDir(folder, func(path string, _ fs.DirEntry, _ error) error { return os.Chtimes(path, fileTime, fileTime) })
	}
	if err != nil {
		os.RemoveAll(folder)
	}
	return folder, err
}

func copyFile(source fs.FS, name, to string) error {
	content, err := fs.ReadFile(source, name)
	if err != nil {
		return err
	}
	if err := os.MkdirAll(filepath.Dir(to), 0o755); err != nil {
		return err
	}
	return os.WriteFile(to, content, 0o644)
}
