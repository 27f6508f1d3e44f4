// Package audit keeps a log in JSON Lines, in which each line holds the hash
// of the one before, and of itself.
package audit

import (
	"bytes"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"os"
	"slices"
	"strings"

	"github.com/rogpeppe/go-internal/lockedfile"

	"github.com/sandboxscan/sandboxscan/internal/base/digest"
	"github.com/sandboxscan/sandboxscan/internal/base/files"
)

// start stands for the line before the first.
var start = strings.Repeat("0", 2*sha256.Size)

const (
	hashKey = `,"hash":"`
	// endSize is that of a line's hash, with all that follows it.
	endSize = len(hashKey) + 2*sha256.Size + len("\"}\n")
)

// A chain takes whole lines from a slog handler, which calls it one at a time.
type chain struct {
	// path is empty if the lines go to the stream.
	path   string
	stream io.Writer
	last   string
}

// ToStream returns a handler whose chain begins anew.
func ToStream(stream io.Writer) slog.Handler {
	return newHandler(&chain{stream: stream, last: start})
}

// ToFile returns a handler that goes on with the chain in a file, which other processes may add to too.
func ToFile(path string) (slog.Handler, error) {
	if info, err := os.Stat(path); err == nil && !info.Mode().IsRegular() {
		stream, err := os.OpenFile(path, os.O_WRONLY, 0)
		return ToStream(stream), describe(path, err)
	}
	c := &chain{path: path}
	return newHandler(c), c.appendTo(nil)
}

// newHandler has a record's message as "event".
func newHandler(c *chain) slog.Handler {
	return slog.NewJSONHandler(c, &slog.HandlerOptions{ReplaceAttr: func(_ []string, a slog.Attr) slog.Attr {
		if a.Key == slog.MessageKey {
			a.Key = "event"
		}
		return a
	}})
}

func describe(path string, err error) error {
	if err != nil {
		return fmt.Errorf("cannot write the audit log %s: %w", path, files.Cause(err))
	}
	return nil
}

func (c *chain) Write(line []byte) (n int, err error) {
	if c.path != "" {
		return len(line), c.appendTo(line)
	}
	line, c.last = seal(line, c.last)
	return c.stream.Write(line)
}

// appendTo opens the file each time, to take turns with other guards and to follow a rotation.
func (c *chain) appendTo(line []byte) error {
	file, err := lockedfile.OpenFile(c.path, os.O_RDWR|os.O_CREATE, 0o600)
	if err != nil {
		return describe(c.path, err)
	}
	defer file.Close()
	size, last, err := lastHash(file.File)
	if err == nil && line != nil {
		line, _ = seal(line, last)
		if _, err = file.WriteAt(line, size); err != nil {
			_ = file.Truncate(size) // half a line would break the chain for good
		}
	}
	return describe(c.path, err)
}

func lastHash(file *os.File) (size int64, hash string, err error) {
	if size, err = file.Seek(0, io.SeekEnd); size == 0 {
		return 0, start, err
	}
	end := make([]byte, endSize)
	if _, err := file.ReadAt(end, max(0, size-int64(endSize))); err != nil || !bytes.HasPrefix(end, []byte(hashKey)) {
		return 0, "", errors.New("it does not end with a line of such a log; move it aside, or name another file")
	}
	return size, string(end[len(hashKey):][:len(start)]), nil
}

// seal adds the last line's hash to an object, and then the hash of all that stands before its own.
func seal(object []byte, previous string) (line []byte, hash string) {
	line = slices.Concat(bytes.TrimSuffix(object, []byte("}\n")), []byte(`,"prev":"`+previous+`"`))
	hash = digest.Of(line)
	return append(line, hashKey+hash+"\"}\n"...), hash
}
