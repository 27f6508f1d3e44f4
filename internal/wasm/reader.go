package wasm

import (
	"fmt"
	"unicode/utf8"
)

// A reader reads data[pos:], where data is the file up to the end of the part
// being read, so that pos is always a file offset. After its first error it is
// at the end and returns zeros, so callers check once, when they are done.
type reader struct {
	// module has what the file has declared so far, against which indexes are checked.
	module *Module
	data   []byte
	pos    int
	err    error
}

func (r *reader) fail(err error) {
	if r.err == nil {
		r.err = err
	}
	r.pos = len(r.data)
}

func (r *reader) malformed(cause string) {
	r.fail(Malformed(fmt.Sprintf("%s at byte %d", cause, r.pos)))
}

func (r *reader) remaining() int { return len(r.data) - r.pos }

func (r *reader) byte() byte {
	if r.pos >= len(r.data) {
		r.malformed("cut off")
		return 0
	}
	r.pos++
	return r.data[r.pos-1]
}

func (r *reader) bytes(n uint32) []byte {
	if uint64(n) > uint64(r.remaining()) {
		r.malformed(fmt.Sprintf("cut off: %d bytes are declared and %d remain", n, r.remaining()))
		return nil
	}
	r.pos += int(n)
	return r.data[r.pos-int(n) : r.pos]
}

// sized reads a length, steps over that many bytes and returns a reader of them.
func (r *reader) sized() *reader {
	part := r.bytes(r.u32())
	return &reader{module: r.module, data: r.data[:r.pos], pos: r.pos - len(part), err: r.err}
}

func (r *reader) u32() uint32 {
	var value uint32
	for shift := 0; ; shift += 7 {
		b := r.byte()
		if shift == 28 && b > 0x0f {
			r.malformed("a number is too large")
			return 0
		}
		value |= uint32(b&0x7f) << shift
		if b < 0x80 {
			return value
		}
	}
}

// signed reads a signed number of at most the given width.
func (r *reader) signed(bits int) (value int64) {
	for shift := 0; shift < bits; shift += 7 {
		b := r.byte()
		value |= int64(b&0x7f) << shift
		if b < 0x80 {
			unused := max(0, 64-shift-7)
			return value << unused >> unused
		}
	}
	r.malformed("a number is too large")
	return 0
}

// count reads the length of a list. Each entry takes at least a byte, so a
// count above the bytes that remain is a lie.
func (r *reader) count(what string, limit uint32) uint32 {
	n := r.u32()
	switch {
	case uint64(n) > uint64(r.remaining()):
		r.malformed(fmt.Sprintf("%d %s are declared with %d bytes left", n, what, r.remaining()))
	case n > limit:
		r.tooMany(what, limit)
	default:
		return n
	}
	return 0
}

func (r *reader) tooMany(what string, limit uint32) {
	r.fail(fmt.Errorf("the module has more than %d %s, which is the limit; rebuild it with fewer", limit, what))
}

// each reads a list, calling entry for each element until one fails.
func (r *reader) each(what string, limit uint32, entry func()) uint32 {
	n := r.count(what, limit)
	for i := uint32(0); i < n && r.err == nil; i++ {
		entry()
	}
	return n
}

// index reads the number of a function, a type or the like, of which there are size.
func (r *reader) index(what string, size uint32) uint32 {
	i := r.u32()
	if i >= size {
		r.malformed(fmt.Sprintf("%s %d does not exist", what, i))
		return 0
	}
	return i
}

func (r *reader) name() string {
	name := r.bytes(r.u32())
	if !utf8.Valid(name) {
		r.malformed("a name is not UTF-8")
	}
	return string(name)
}
