//go:build !unix

package hostfs

import (
	"errors"
	"io/fs"
)

var errUnsupported = errors.New("a module cannot be given the host's folders on this system; use Linux, macOS or WSL")

func identity(fs.FileInfo) (volume, inode uint64) { return 0, 0 }

func move(_, _ place) error { return errUnsupported }
