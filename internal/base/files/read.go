// Package files reads and writes the user's files: reads are bounded, text is
// taken as people save it, and a written file appears only when whole.
package files

import (
	"bytes"
	"errors"
	"io"
	"io/fs"
	"os"
)

// ErrTooLarge is returned for a file that is longer than the limit given.
var ErrTooLarge = errors.New("file too large")

// Read returns the content of a file or pipe of at most limit bytes. Its
// errors do not repeat the path.
func Read(path string, limit int64) ([]byte, error) {
	f, err := os.Open(path)
	if err != nil {
		return nil, Cause(err)
	}
	defer f.Close()
	return ReadOpen(f, limit)
}

// ReadRegular is [Read] for a path that the user did not choose. It refuses a pipe, which could block.
func ReadRegular(path string, limit int64) ([]byte, error) {
	info, err := os.Stat(path)
	if err == nil && !info.Mode().IsRegular() {
		return nil, errors.New("not a regular file")
	}
	return Read(path, limit)
}

// ReadOpen is [Read] for a file that is open already.
func ReadOpen(f fs.File, limit int64) ([]byte, error) {
	info, err := f.Stat()
	if err != nil {
		return nil, Cause(err)
	}
	if info.Mode().IsRegular() && info.Size() > limit {
		return nil, ErrTooLarge
	}
	content := bytes.NewBuffer(make([]byte, 0, min(info.Size(), limit)+bytes.MinRead))
	if _, err := content.ReadFrom(io.LimitReader(f, limit+1)); err != nil {
		return nil, Cause(err)
	}
	if int64(content.Len()) > limit {
		return nil, ErrTooLarge
	}
	return content.Bytes(), nil
}

// Cause strips the operation and path from a file error.
func Cause(err error) error {
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		return pathErr.Err
	}
	if linkErr, ok := errors.AsType[*os.LinkError](err); ok {
		return linkErr.Err
	}
	return err
}
