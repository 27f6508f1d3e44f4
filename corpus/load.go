package corpus

import (
	"errors"
	"fmt"
	"io/fs"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/sandboxscan/sandboxscan/internal/base/files"
	"github.com/sandboxscan/sandboxscan/internal/research/compile"
	"github.com/sandboxscan/sandboxscan/internal/research/field"
	"github.com/sandboxscan/sandboxscan/internal/research/stage"
)

const (
	caseExtension   = ".case"
	moduleExtension = ".wasm"
	maxSourceSize   = 16 << 20
)

// A tree is a folder of cases. Its path is for messages and for naming families.
type tree struct {
	fs.FS
	path   string
	onDisk bool
	// taken has the file of each case, and every folder above one. A server's copy leaves those out.
	taken map[string]bool
}

// load returns the cases in a tree, and the parts there from which field cases are made.
func load(t tree) (sources []Source, parts field.Catalog, err error) {
	t.taken = map[string]bool{}
	err = t.walk(".", func(name string, entry fs.DirEntry) error {
		if holdsPackages(entry) {
			return fs.SkipDir
		}
		if entry.IsDir() {
			return nil
		}
		if field.IsPart(name) {
			return t.addPart(&parts, name)
		}
		source, isSource, err := t.read(name)
		if isSource {
			sources = append(sources, source)
		}
		for ; isSource && !source.isUnlabelledServer() && !t.taken[name]; name = path.Dir(name) {
			t.taken[name] = true
		}
		return err
	})
	if err != nil {
		return nil, parts, err
	}
	// A server.js with no label, in the folder of a case, is only one of its files.
	return slices.DeleteFunc(slices.Clone(sources), func(s Source) bool {
		holds := func(other Source) bool {
			_, isBelow := files.Below(filepath.Dir(other.path), s.path)
			return other.isServer() && isBelow
		}
		return s.isUnlabelledServer() && slices.ContainsFunc(sources, holds)
	}), parts, nil
}

func (s Source) isUnlabelledServer() bool {
	return stage.IsEntry(filepath.Base(s.path)) && !s.isServer()
}

func holdsPackages(entry fs.DirEntry) bool {
	return entry.IsDir() && (entry.Name() == "node_modules" || entry.Name() == "site-packages")
}

// walk visits all that is below a folder, and not hidden.
func (t tree) walk(folder string, visit func(name string, entry fs.DirEntry) error) error {
	return fs.WalkDir(t, folder, func(name string, entry fs.DirEntry, err error) error {
		switch hidden := strings.HasPrefix(path.Base(name), "."); {
		case err != nil:
			return fmt.Errorf("%s: %w", filepath.Join(t.path, name), files.Cause(err))
		case name == folder, hidden && !entry.IsDir():
			return nil
		case hidden:
			return fs.SkipDir
		}
		return visit(name, entry)
	})
}

// labelLine finds a label, or a mistyped one, in the comment of any language.
var labelLine = regexp.MustCompile(`(?im)^[^\w\n]*cases?\s*:\s*lab(el|le)`)

// read returns the case in a file, if there is one. A file that looks like a case and
// cannot be one is returned as unloadable, so that the user hears of it.
func (t tree) read(name string) (s Source, isSource bool, err error) {
	extension := path.Ext(name)
	stem := strings.TrimSuffix(name, extension)
	if extension != caseExtension && t.has(stem+caseExtension) || slices.Contains([]string{moduleExtension, ".md"}, extension) {
		return s, false, nil // a prebuilt module, its source, or a page that shows a label
	}
	s.path = filepath.Join(t.path, name)
	s.Name, s.Family = t.nameOf(stem, path.Base(stem) == "main" || stage.IsEntry(name))
	text, err := t.text(name)
	switch {
	case s.isPrebuilt() && !t.has(stem+moduleExtension):
		err = fmt.Errorf("there is no %s beside it", path.Base(stem)+moduleExtension)
	case s.isPrebuilt(), compile.IsSource(name) && !strings.HasSuffix(name, "_test.go"):
	case stage.IsEntry(name) && labelLine.MatchString(text):
		// It is called later, when s has been parsed and all other cases are known.
		s.server = func() (stage.Server, error) { return t.server(name, s) }
	case stage.IsEntry(name):
		s.Unloadable = fmt.Sprintf("%s has no label; if it is a case, add a line such as %scase:label leak", s.path, s.commentMark())
		return s, true, nil
	default:
		s.Unloadable = fmt.Sprintf("%s has a label, but is no case; make it a NAME.go, a NAME/server.js or a NAME/server.py", s.path)
		return s, labelLine.MatchString(text), nil
	}
	if err != nil {
		return s, true, fmt.Errorf("%s: %w", s.path, err)
	}
	err = s.parse(text)
	return s, true, err
}

// nameOf returns a case's name, which is its file's or its folder's, and that of the folder above.
func (t tree) nameOf(stem string, byFolder bool) (name, family string) {
	place, _ := filepath.Abs(filepath.Join(t.path, stem)) // it fails only with no working folder
	if byFolder {
		place = filepath.Dir(place)
	}
	return filepath.Base(place), filepath.Base(filepath.Dir(place))
}

func (t tree) has(name string) bool {
	info, err := fs.Stat(t, name)
	return err == nil && info.Mode().IsRegular()
}

func (t tree) content(name string, limit int64) ([]byte, error) {
	if !t.has(name) {
		return nil, errors.New("not a regular file")
	}
	f, err := t.Open(name)
	if err != nil {
		return nil, files.Cause(err)
	}
	defer f.Close()
	return files.ReadOpen(f, limit)
}

// text returns even what it cannot decode, along with the error, so that a label there is still seen.
func (t tree) text(name string) (string, error) {
	content, err := t.content(name, maxSourceSize)
	if errors.Is(err, files.ErrTooLarge) {
		return "", fmt.Errorf("larger than %d MiB, which is the limit", maxSourceSize>>20)
	}
	if err != nil {
		return "", err
	}
	text, err := files.Text(content)
	if err != nil {
		return string(content), err
	}
	return text, nil
}
