// Package digest hashes trees of files, and copies them only if they are unchanged.
package digest

import (
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"syscall"

	"github.com/sandboxscan/sandboxscan/internal/base/files"
)

// A Tree has, by absolute path, the SHA-256 of each file, and "link:TARGET" for each link.
type Tree map[string]string

const (
	linkMark = "link:"
	maxFiles = 100_000
	maxBytes = 1 << 30
)

// Of returns the SHA-256 of some bytes, in hex.
func Of(content []byte) string {
	sum := sha256.Sum256(content)
	return hex.EncodeToString(sum[:])
}

// Add hashes a file, or everything in a folder, except the paths for which skip is true.
func (t Tree) Add(root string, skip func(path string) bool) error {
	room := int64(maxBytes)
	return filepath.WalkDir(root, func(path string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil || t[path] != "":
		case skip(path):
			if entry.IsDir() {
				return fs.SkipDir
			}
		case len(t) == maxFiles:
			return fmt.Errorf("%s has over %d files, which is the limit for a pin; give the server a folder of its own", root, maxFiles)
		case entry.Type()&fs.ModeSymlink != 0:
			t[path], err = os.Readlink(path)
			t[path] = linkMark + t[path]
		case entry.Type().IsRegular():
			t[path], err = hashAndCopy(path, io.Discard, &room)
		}
		return err
	})
}

// Copy copies each PATH of the tree from from+PATH to [Below](to, PATH). It hashes
// the bytes that it writes, so a change at any moment since [Tree.Add] is an error.
func (t Tree) Copy(from, to string) error {
	// Links come last, so that nothing is written through one.
	for _, links := range []bool{false, true} {
		for path, want := range t {
			target, isLink := strings.CutPrefix(want, linkMark)
			if isLink != links {
				continue
			}
			copied := Below(to, path)
			err := os.MkdirAll(filepath.Dir(copied), 0o755)
			if err == nil && isLink {
				err = os.Symlink(target, copied)
			} else if err == nil {
				err = copyChecked(from+path, copied, want)
			}
			if err != nil {
				return fmt.Errorf("%s: %w", from+path, files.Cause(err))
			}
		}
	}
	return nil
}

// Below returns where [Tree.Copy] puts a file.
func Below(to, path string) string { return filepath.Join(to, path[len(filepath.VolumeName(path)):]) }

func copyChecked(from, to, want string) error {
	// A process forked meanwhile would hold the copy open, and it could then not be run.
	syscall.ForkLock.RLock()
	defer syscall.ForkLock.RUnlock()
	target, err := os.OpenFile(to, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o755)
	if err != nil {
		return err
	}
	room := int64(maxBytes)
	got, err := hashAndCopy(from, target, &room)
	err = errors.Join(err, target.Close())
	if err == nil && got != want {
		return errors.New("it changed after it was checked")
	}
	return err
}

var buffers = sync.Pool{New: func() any { return new([64 << 10]byte) }}

// hashAndCopy copies a file to a writer and returns its hash. It subtracts the file's
// size from room, which is the bytes that may still be read.
func hashAndCopy(path string, to io.Writer, room *int64) (string, error) {
	// A pipe that was put in its place must not block.
	source, err := os.OpenFile(path, os.O_RDONLY|syscall.O_NONBLOCK, 0)
	if err != nil {
		return "", err
	}
	defer source.Close()
	info, err := source.Stat()
	if err != nil {
		return "", err
	}
	*room -= info.Size()
	if *room < 0 {
		return "", fmt.Errorf("with %s the code is over %d GiB, which is the limit for a pin", path, maxBytes>>30)
	}
	hash, buffer := sha256.New(), buffers.Get().(*[64 << 10]byte)
	defer buffers.Put(buffer)
	_, err = io.CopyBuffer(io.MultiWriter(hash, to), io.LimitReader(source, info.Size()), buffer[:])
	return hex.EncodeToString(hash.Sum(nil)), err
}
