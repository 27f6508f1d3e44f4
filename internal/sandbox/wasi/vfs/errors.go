package vfs

import "errors"

// The errors of file operations. Those of the host wrap a [syscall.Errno] instead.
var (
	// ErrNotGranted is for a read outside the grants.
	ErrNotGranted = errors.New("not granted")
	// ErrReadOnly is for a write where none is granted.
	ErrReadOnly = errors.New("writing not granted")
	ErrNotExist = errors.New("no such file")
	ErrExist    = errors.New("file exists")
	ErrNotDir   = errors.New("not a folder")
	ErrIsDir    = errors.New("is a folder")
	ErrNotEmpty = errors.New("folder not empty")
	ErrInvalid  = errors.New("invalid argument")
	// ErrNoSpace is for the limit on files in memory.
	ErrNoSpace = errors.New("out of file space")
)
