package vfs

import (
	"syscall"
	"testing"
)

func TestWhyAFileThatExistsCannotBeOpened(t *testing.T) {
	for _, c := range []struct {
		mode     Mode
		kind     Kind
		writable bool
		want     error
	}{
		{Mode{Read: true, Create: true}, Regular, false, nil},
		{Mode{Write: true}, Device, true, nil},
		{Mode{Write: true}, Regular, false, ErrReadOnly},
		{Mode{Read: true, Truncate: true}, Regular, false, ErrReadOnly},
		{Mode{Write: true, Create: true, Exclusive: true}, Regular, false, syscall.EEXIST},
		{Mode{Write: true}, Folder, false, syscall.EISDIR},
		{Mode{Folder: true}, Regular, true, syscall.ENOTDIR},
	} {
		if err := c.mode.Check(c.kind, c.writable); err != c.want {
			t.Errorf("%+v: got %v", c, err)
		}
	}
}
