package hostfs

import (
	"errors"
	"os"
	"path"
	"strings"
	"syscall"

	"github.com/sandboxscan/sandboxscan/internal/sandbox/wasi/memfs"
)

// maxLinks is as many as Linux follows in one path.
const maxLinks = 40

// A grant is a folder or a single file of the host.
type grant struct {
	// shown is the path that was given, and real the same without links.
	shown, real string
	writable    bool

	// root is the folder itself, or the one that holds the file, so that the host may replace that.
	root     *os.Root
	rootPath string
}

func (g *grant) open() error {
	info, err := os.Stat(g.real)
	switch {
	case err != nil:
		return err
	case info.IsDir():
		g.rootPath = g.real
	case info.Mode().IsRegular():
		g.rootPath = path.Dir(g.real)
	default:
		return errors.New("it is neither a folder nor a regular file")
	}
	g.root, err = os.OpenRoot(g.rootPath)
	return err
}

// addMountPoint has the folders above the grant list it.
func (g *grant) addMountPoint(memory *memfs.FS) error {
	if g.rootPath == g.real {
		return memory.GrantFolder(g.shown, false)
	}
	return memory.GrantFile(g.shown, nil)
}

// aliases returns a path as it reads at each link on its way, and last its real one. It need not exist.
func aliases(name string) ([]string, error) {
	if !path.IsAbs(name) {
		return nil, errors.New("the path is not absolute")
	}
	var found []string
	real, rest := "/", split(path.Clean(name))
	for len(rest) > 0 {
		next := path.Join(real, rest[0])
		rest = rest[1:]
		target, err := os.Readlink(next)
		if err != nil {
			real = next
			continue
		}
		if found = append(found, path.Join(next, path.Join(rest...))); len(found) > maxLinks {
			return found, syscall.ELOOP
		}
		if path.IsAbs(target) {
			real = "/"
		}
		rest = append(split(target), rest...)
	}
	return append(found, real), nil
}

func split(name string) []string {
	return strings.FieldsFunc(name, func(r rune) bool { return r == '/' })
}
