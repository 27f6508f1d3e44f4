package wasi

import (
	"errors"

	"github.com/sandboxscan/sandboxscan"
	"github.com/sandboxscan/sandboxscan/internal/memfs"
)

// An errno is a result of a WASI call. Those that we use are below.
type errno uint16

const (
	success     errno = 0
	eAcces      errno = 2
	eAgain      errno = 6
	eBadf       errno = 8
	eExist      errno = 20
	eInval      errno = 28
	eIO         errno = 29
	eIsDir      errno = 31
	eMFile      errno = 33
	eNameLong   errno = 37
	eNoEnt      errno = 44
	eNotDir     errno = 54
	eNotEmpty   errno = 55
	eNotSup     errno = 58
	eSPipe      errno = 70
	eNotCapable errno = 76
)

var errnoNames = map[errno]string{
	success: "ok", eAcces: "EACCES", eAgain: "EAGAIN", eBadf: "EBADF", eExist: "EEXIST", eInval: "EINVAL", eIO: "EIO",
	eIsDir: "EISDIR", eMFile: "EMFILE", eNameLong: "ENAMETOOLONG", eNoEnt: "ENOENT", eNotDir: "ENOTDIR",
	eNotEmpty: "ENOTEMPTY", eNotSup: "ENOTSUP", eSPipe: "ESPIPE", eNotCapable: "ENOTCAPABLE",
}

func (e errno) Error() string { return errnoNames[e] }

var fileErrnos = map[error]errno{
	memfs.ErrNotGranted: eNoEnt,
	memfs.ErrReadOnly:   eAcces,
	memfs.ErrNotExist:   eNoEnt,
	memfs.ErrExist:      eExist,
	memfs.ErrNotDir:     eNotDir,
	memfs.ErrIsDir:      eIsDir,
	memfs.ErrNotEmpty:   eNotEmpty,
	memfs.ErrInvalid:    eInval,
	errNoNetwork:        eAcces,
}

var errNoNetwork = errors.New("sockets not granted")

func isDenial(err error) bool {
	return err == memfs.ErrNotGranted || err == memfs.ErrReadOnly || err == errNoNetwork
}

// errno returns what the tool is told about an error, unless it ends the run.
func (p *process) errno(err error) errno {
	switch {
	case err == nil:
		return success
	case err == memfs.ErrNoSpace:
		panic(stoppedBy(sandboxscan.LimitFileSpace))
	case isDenial(err) && !p.ordinary:
		return eNotCapable
	}
	if code, ok := errors.AsType[errno](err); ok {
		return code
	}
	if code, ok := fileErrnos[err]; ok {
		return code
	}
	return eIO
}
