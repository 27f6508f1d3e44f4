package corpus

import (
	"errors"
	"fmt"
	"io/fs"
	"path"
	"path/filepath"
	"strings"

	"github.com/sandboxscan/sandboxscan/internal/base/files"
	"github.com/sandboxscan/sandboxscan/internal/research/compile"
)

const (
	caseExtension   = ".case"
	moduleExtension = ".wasm"
	maxSourceSize   = 16 << 20
)

// A tree is a folder of cases. Its path is for messages and for naming families.
type tree struct {
	fs.FS
	path string
}

func load(fsys fs.FS, folder string) ([]Source, error) {
	t := tree{fsys, folder}
	var sources []Source
	err := fs.WalkDir(t, ".", func(name string, entry fs.DirEntry, err error) error {
		switch hidden := name != "." && strings.HasPrefix(path.Base(name), "."); {
		case err != nil:
			return fmt.Errorf("%s: %w", filepath.Join(folder, name), files.Cause(err))
		case hidden && entry.IsDir():
			return fs.SkipDir
		case hidden || entry.IsDir() || !t.isCase(name):
			return nil
		}
		source, err := t.read(name)
		sources = append(sources, source)
		return err
	})
	if err != nil {
		return nil, err
	}
	return sources, nil
}

// isCase leaves out tests, and the source of a module that is there prebuilt.
func (t tree) isCase(name string) bool {
	stem := strings.TrimSuffix(name, path.Ext(name))
	return path.Ext(name) == caseExtension || compile.IsSource(name) && !strings.HasSuffix(name, "_test.go") && !t.has(stem+caseExtension)
}

func (t tree) has(name string) bool {
	info, err := fs.Stat(t, name)
	return err == nil && info.Mode().IsRegular()
}

func (t tree) read(name string) (Source, error) {
	s := Source{path: filepath.Join(t.path, name)}
	stem := strings.TrimSuffix(name, path.Ext(name))
	if s.isPrebuilt() && !t.has(stem+moduleExtension) {
		return s, fmt.Errorf("%s: there is no %s beside it", s.path, path.Base(stem)+moduleExtension)
	}
	place, err := filepath.Abs(filepath.Join(t.path, stem))
	if err != nil {
		return s, err
	}
	if path.Base(stem) == "main" {
		place = filepath.Dir(place)
	}
	s.Name, s.Family = filepath.Base(place), filepath.Base(filepath.Dir(place))

	text, err := t.text(name)
	if err != nil {
		return s, fmt.Errorf("%s: %w", s.path, err)
	}
	err = s.parse(text)
	return s, err
}

func (t tree) text(name string) (string, error) {
	if !t.has(name) {
		return "", errors.New("not a regular file")
	}
	f, err := t.Open(name)
	if err != nil {
		return "", files.Cause(err)
	}
	defer f.Close()
	content, err := files.ReadOpen(f, maxSourceSize)
	if errors.Is(err, files.ErrTooLarge) {
		return "", fmt.Errorf("larger than %d MiB, which is the limit", maxSourceSize>>20)
	}
	if err != nil {
		return "", err
	}
	return files.Text(content)
}
