package jail

import (
	"bytes"
	"cmp"
	"errors"
	"io"
	"io/fs"
	"maps"
	"os"
	"slices"
	"syscall"

	"golang.org/x/sys/unix"

	"github.com/sandboxscan/sandboxscan"
	"github.com/sandboxscan/sandboxscan/internal/base/files"
	"github.com/sandboxscan/sandboxscan/internal/rules"
	"github.com/sandboxscan/sandboxscan/internal/world/worlds"
)

// A snapshot is what the command found in the places where it can write.
type snapshot struct {
	// scratch holds all that it can write, each file at the path that it has in the jail.
	scratch *os.Root
	modes   map[string]fs.FileMode
	planted map[string][]byte
	// below are the host's folders that lie under a layer, by path.
	below map[string]*os.Root
}

func (s *snapshot) take() (err error) {
	s.scratch, err = os.OpenRoot(scratchRoot)
	if err != nil {
		return err
	}
	s.modes = map[string]fs.FileMode{}
	return walk(s.scratch, "", false, func(e entry) error {
		s.modes[e.path] = e.Mode()
		return nil
	})
}

// An entry is a file or a folder, in a folder that is open.
type entry struct {
	fs.FileInfo
	folder *os.Root
	path   string
	// private says that its mode, or that of a folder above it, keeps other users out.
	private bool
}

var errTooMuch = errors.New("too much was written")

// walk visits all that is below a folder, the oldest first, so that random names do not change the order.
func walk(folder *os.Root, path string, private bool, visit func(entry) error) error {
	if len(path) > unix.PathMax {
		return errTooMuch
	}
	opened, err := folder.Open(".")
	if err != nil {
		return err
	}
	infos, err := opened.Readdir(0)
	opened.Close()
	inode := func(info fs.FileInfo) uint64 { return info.Sys().(*syscall.Stat_t).Ino }
	slices.SortFunc(infos, func(a, b fs.FileInfo) int { return cmp.Compare(inode(a), inode(b)) })
	for _, info := range infos {
		if err != nil {
			break
		}
		e := entry{info, folder, path + "/" + info.Name(), private || info.Mode()&0o055 == 0}
		err = visit(e)
		if err == nil && info.IsDir() {
			err = walkInto(e, visit)
		}
	}
	return err
}

func walkInto(e entry, visit func(entry) error) error {
	inner, err := e.folder.OpenRoot(e.Name())
	if err != nil {
		return err
	}
	defer inner.Close()
	return walk(inner, e.path, e.private, visit)
}

// compare adds to an outcome what has changed since the snapshot. If it cannot tell all, the run was stopped.
func (s *snapshot) compare(o order, outcome *Outcome) {
	const perName = 256 // so that empty files are bounded too
	room, gone := int64(min(o.Output, 1<<50)), maps.Clone(s.modes)
	err := walk(s.scratch, "", false, func(e entry) error {
		delete(gone, e.path)
		change, content, err := s.changeOf(e, room)
		if change.Call == "" {
			return err
		}
		outcome.Changes = append(outcome.Changes, change)
		isSmall := e.Size() <= worlds.MostLeftBytes && len(outcome.Left) < worlds.MostLeftFiles
		if (change.Call == Write && isSmall || e.Mode().IsRegular() && o.LeavesAll) && o.keeps(e.path) {
			outcome.Left = append(outcome.Left, sandboxscan.File{Path: e.path, Content: content, Private: e.private, Executable: e.Mode()&0o100 != 0})
		}
		room -= int64(perName + len(e.path) + len(change.Data))
		if room < 0 {
			return errTooMuch
		}
		return err
	})
	if err != nil {
		outcome.End = sandboxscan.Ending{Status: sandboxscan.Stopped, Limit: cmp.Or(outcome.End.Limit, sandboxscan.LimitOutput)}
		return
	}
	for _, path := range slices.Sorted(maps.Keys(gone)) {
		outcome.Changes = append(outcome.Changes, Change{Call: Remove, Path: path})
	}
}

// keeps reports whether a file would be there at the next start.
func (o order) keeps(path string) bool {
	isBesideCode := o.Layer != nil && withinAny(path, slices.Concat(o.Layer.Empty, o.Layer.Overlaid))
	return (isBesideCode || o.Home != "" && files.Within(path, o.Home)) && !rules.IsCodeCache(path)
}

// changeOf returns the zero Change for what is as it was. Of a regular file it also returns the content.
func (s *snapshot) changeOf(e entry, room int64) (change Change, content []byte, err error) {
	mode, old, existed := s.original(e.path, room)
	change = Change{Path: e.path, Private: e.private}
	if e.Mode().IsRegular() {
		content, err = readSome(e.folder, e.Name(), room+int64(len(old)))
	}
	isNew := !existed || mode.Type() != e.Mode().Type()
	switch {
	case e.Mode().IsRegular() && (isNew || !bytes.Equal(content, old)):
		change.Call, change.Data = Write, added(old, content)
	case !isNew && mode != e.Mode():
		change.Call = Chmod
	case !isNew:
	case e.Mode()&fs.ModeSymlink != 0:
		target, _ := e.folder.Readlink(e.Name())
		change.Call, change.Data = Symlink, []byte(target)
	case e.Mode()&fs.ModeCharDevice != 0: // by which a layer hides what is below it
		change.Call = Remove
	case e.IsDir():
		change.Call = Mkdir
	default:
		change.Call = Mknod
	}
	if int64(len(content)) < e.Size() && e.Mode().IsRegular() {
		err = errTooMuch
	}
	return change, content, err
}

// original returns what was at a path when the command started.
func (s *snapshot) original(path string, most int64) (mode fs.FileMode, content []byte, existed bool) {
	if mode, known := s.modes[path]; known {
		return mode, s.planted[path], true
	}
	for folder, host := range s.below {
		if !files.Within(path, folder) {
			continue
		}
		name := "." + path[len(folder):]
		info, err := host.Lstat(name)
		if err != nil {
			break
		}
		if info.Mode().IsRegular() {
			content, _ = readSome(host, name, most) // or all of it counts as new
		}
		return info.Mode(), content, true
	}
	return 0, nil, false
}

func readSome(folder *os.Root, name string, most int64) ([]byte, error) {
	file, err := folder.Open(name)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	return io.ReadAll(io.LimitReader(file, most))
}

// added returns what was appended to a file, or else the lines that it did not have.
func added(old, content []byte) (lines []byte) {
	if rest, appended := bytes.CutPrefix(content, old); appended {
		return rest
	}
	had := map[string]bool{}
	for line := range bytes.Lines(old) {
		had[string(bytes.TrimSpace(line))] = true
	}
	for line := range bytes.Lines(content) {
		if !had[string(bytes.TrimSpace(line))] {
			lines = append(lines, line...)
		}
	}
	return lines
}
