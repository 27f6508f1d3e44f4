package wasm

import (
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"strings"

	"github.com/sandboxscan/sandboxscan/internal/base/files"
)

// MaxFileSize is the size of the largest module that is read.
const MaxFileSize = 256 << 20

var errTooLarge = fmt.Errorf("the file is larger than %d MiB, which is the limit; strip its debug sections", MaxFileSize>>20)

// ReadFile reads a module's bytes. Like those of [Parse], its errors name the
// cause and the next step, and leave the path to the caller.
func ReadFile(path string) ([]byte, error) {
	file, err := files.Read(path, MaxFileSize)
	switch {
	case errors.Is(err, files.ErrTooLarge):
		return nil, errTooLarge
	case errors.Is(err, fs.ErrNotExist):
		return nil, errors.New("no such file; check the path")
	case err != nil:
		return nil, fmt.Errorf("cannot be read: %w; give the path of a readable .wasm file", err)
	}
	return file, nil
}

// IsFileName reports whether a path ends in .wasm, in any case.
func IsFileName(path string) bool { return strings.EqualFold(filepath.Ext(path), ".wasm") }
