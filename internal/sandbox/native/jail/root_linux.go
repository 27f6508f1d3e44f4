package jail

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/sys/unix"

	"github.com/sandboxscan/sandboxscan"
)

const (
	hostName     = "laptop"
	sharedMemory = "/dev/shm"
	maxFiles     = 100_000

	// The folders of the temporary root in which the jail's root is built.
	hostRoot, newRoot, spaceRoot, copiesRoot, pinnedRoot = "/host", "/new", "/space", "/copies", "/pinned"
	// scratchRoot has all that the command can write, at the paths that it has in the jail.
	scratchRoot, emptyFolder = spaceRoot + "/scratch", "/empty"

	unprivileged = unix.MOUNT_ATTR_NOSUID | unix.MOUNT_ATTR_NODEV
	readOnly     = unix.MOUNT_ATTR_RDONLY | unprivileged
)

// shells are copied in, since a watch on the host's file would fire whenever the host ran a shell.
var shells = []string{"/bin/sh", "/bin/bash"}

// buildRoot leaves us in a root that holds only what the order grants. It moves
// to a temporary root with the host's files at hostRoot, mounts the parts under
// newRoot, later ones over earlier ones, and then makes that the root.
func buildRoot(o *order, before *snapshot) error {
	unix.Umask(0o022)
	copies := slices.Clone(o.View.Copies)
	for _, shell := range shells {
		if real, err := filepath.EvalSymlinks(shell); err == nil {
			copies = append(copies, real)
		}
	}
	size, layer := o.FileSpace, cmp.Or(o.Layer, &Layer{})
	for _, f := range o.Files {
		size += uint64(len(f.Content) + os.Getpagesize())
	}
	b := &builder{before: before}
	b.mount("", "/", "", unix.MS_REC|unix.MS_PRIVATE, "")
	// The temporary root needs a mount point. After the pivot, the host's /tmp is uncovered again.
	b.tmpfs("/tmp", "")
	b.folder("/tmp" + hostRoot)
	b.do("pivot_root", func() error { return errors.Join(unix.PivotRoot("/tmp", "/tmp"+hostRoot), unix.Chdir("/")) })
	b.tmpfs(newRoot, "")
	b.tmpfs(spaceRoot, fmt.Sprintf(",size=%d,nr_inodes=%d", size, maxFiles+len(o.Files)))

	b.folder(emptyFolder)
	b.scratch(slices.Concat([]string{sharedMemory}, o.Scratch, layer.Empty))
	b.folder(newRoot + o.Dir) // first, so that it is handed over if it lies in a scratch folder
	b.files(append(systemFiles(o.Home), o.Files...), *layer)
	b.inbox(o.Inbox)
	b.view(o.View, copies, o.Layer)
	b.grant(o)
	b.folders(o.Folders)
	b.cover(o.Hide, o.Folders)
	b.pinned(o.Pinned)
	b.devices()
	b.folder(newRoot + "/proc")
	b.mount("proc", newRoot+"/proc", "proc", unix.MS_RDONLY|unix.MS_NOSUID|unix.MS_NODEV|unix.MS_NOEXEC, "hidepid=2")

	if o.Output > 0 {
		b.do("listing its files", before.take)
	}
	b.restrict("sealing the root", "", 0, readOnly)
	b.do("entering the root", func() error {
		return errors.Join(unix.Chdir(newRoot), unix.PivotRoot(".", "."), unix.Unmount(".", unix.MNT_DETACH), unix.Chdir("/"))
	})
	return b.err
}

// A builder does nothing more after its first failure, so its steps need no checks between them.
type builder struct {
	err    error
	before *snapshot
	// direct are the host's folders that are mounted with no overlay.
	direct   []string
	overlays int
}

func (b *builder) do(what string, step func() error) {
	if b.err != nil {
		return
	}
	if err := step(); err != nil {
		b.err = fmt.Errorf("%s: %w", what, err)
	}
}

func (b *builder) mount(source, target, kind string, flags uintptr, options string) {
	b.do("mounting "+strings.TrimPrefix(target, newRoot), func() error { return unix.Mount(source, target, kind, flags, options) })
}

func (b *builder) folder(path string) {
	b.do("making a folder", func() error { return os.MkdirAll(path, 0o755) })
}

func (b *builder) tmpfs(path, options string) {
	b.folder(path)
	b.mount("tmpfs", path, "tmpfs", unix.MS_NOSUID|unix.MS_NODEV, "mode=755"+options)
}

// bind shows a file or folder at a path of the jail.
func (b *builder) bind(source, path string) {
	target := newRoot + path
	if info, err := os.Stat(source); err == nil && info.IsDir() {
		b.folder(target)
	} else if _, err := os.Lstat(target); err != nil {
		b.folder(filepath.Dir(target))
		b.do("making a file", func() error { return os.WriteFile(target, nil, 0o644) })
	}
	b.mount(source, target, "", unix.MS_BIND|unix.MS_REC, "")
}

func (b *builder) bindReadOnly(source, path string) {
	b.bind(source, path)
	b.restrict("making "+path+" read-only", path, unix.AT_RECURSIVE, readOnly)
}

// restrict sets attributes on the mount at a path of the jail.
func (b *builder) restrict(what, path string, flags uint, attributes uint64) {
	b.do(what, func() error {
		return unix.MountSetattr(unix.AT_FDCWD, newRoot+path, flags, &unix.MountAttr{Attr_set: attributes})
	})
}

func (b *builder) scratch(folders []string) {
	slices.Sort(folders)
	for _, folder := range slices.Compact(folders) {
		b.folder(scratchRoot + folder)
		b.bind(scratchRoot+folder, folder)
	}
}

// files plants files, and makes the command's user the owner of everything in the scratch folders.
func (b *builder) files(files []sandboxscan.File, l Layer) {
	for _, f := range files {
		path, mode := newRoot+f.Path, fs.FileMode(0o644)
		if withinAny(f.Path, l.Overlaid) {
			path = scratchRoot + f.Path
		}
		if f.Private {
			mode = 0o600
		}
		if f.Executable {
			mode |= mode & 0o444 >> 2
		}
		b.folder(filepath.Dir(path))
		b.do("planting a file", func() error { return os.WriteFile(path, f.Content, mode) })
		b.before.planted[filepath.Clean(f.Path)] = f.Content
	}
	b.handOver(l)
	b.do("handing over its home", func() error {
		return filepath.WalkDir(scratchRoot, func(path string, _ fs.DirEntry, err error) error {
			return errors.Join(err, os.Lchown(path, insideUser, insideUser))
		})
	})
}

func (b *builder) inbox(path string) {
	if path != "" {
		b.folder(filepath.Dir(newRoot + path))
		b.do("making a pipe", func() error { return errors.Join(unix.Mkfifo(newRoot+path, 0), os.Chmod(newRoot+path, 0o666)) })
	}
}

func (b *builder) view(v View, copies []string, l *Layer) {
	paths := slices.Clone(v.Binds)
	if l != nil {
		isHandedOver := func(path string) bool { return slices.Contains(l.Files, path) }
		paths, copies = slices.DeleteFunc(append(paths, l.Overlaid...), isHandedOver), slices.DeleteFunc(copies, isHandedOver)
	}
	slices.Sort(paths)
	for _, path := range slices.Compact(paths) {
		b.show(path, l)
	}
	b.folder(copiesRoot)
	for i, path := range copies {
		copied := filepath.Join(copiesRoot, strconv.Itoa(i))
		b.do("copying "+path, func() error { return copyFile(hostRoot+path, copied) })
		b.bindReadOnly(copied, path)
	}
	for path, target := range v.Links {
		b.link(path, target)
	}
}

// link makes a symbolic link, unless a folder that is mounted whole already has something at the path.
func (b *builder) link(path, target string) {
	if _, err := os.Lstat(newRoot + path); err != nil {
		b.folder(filepath.Dir(newRoot + path))
		b.do("linking "+path, func() error { return os.Symlink(target, newRoot+path) })
	}
}

func copyFile(from, to string) error {
	source, err := os.Open(from)
	if err != nil {
		return err
	}
	defer source.Close()
	target, err := os.OpenFile(to, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o755)
	if err != nil {
		return err
	}
	_, err = io.Copy(target, source)
	return errors.Join(err, target.Close())
}

var devices = []string{"/dev/null", "/dev/zero", "/dev/random", "/dev/urandom"}

func (b *builder) devices() {
	for _, device := range devices {
		b.bind(hostRoot+device, device)
		// It can still be written to, but its owner cannot change its mode.
		b.restrict("sealing "+device, device, 0, unix.MOUNT_ATTR_RDONLY)
	}
	b.link("/dev/fd", "/proc/self/fd")
	for fd, name := range []string{"stdin", "stdout", "stderr"} {
		b.link("/dev/"+name, "/proc/self/fd/"+strconv.Itoa(fd))
	}
}

func systemFiles(home string) (files []sandboxscan.File) {
	for name, content := range map[string]string{
		"passwd":        fmt.Sprintf("root:x:0:0:root:/root:/bin/sh\nuser:x:%d:%[1]d:user:%s:/bin/sh\n", insideUser, home),
		"group":         fmt.Sprintf("root:x:0:\nuser:x:%d:\n", insideUser),
		"hostname":      hostName + "\n",
		"hosts":         "127.0.0.1 localhost " + hostName + "\n",
		"resolv.conf":   "nameserver 127.0.0.1\n",
		"nsswitch.conf": "passwd: files\ngroup: files\nhosts: files dns\n",
	} {
		files = append(files, sandboxscan.File{Path: "/etc/" + name, Content: []byte(content)})
	}
	return files
}
