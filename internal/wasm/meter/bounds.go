package meter

import (
	"cmp"
	"encoding/binary"
	"slices"

	wabin "github.com/tetratelabs/wabin/wasm"

	"github.com/sandboxscan/sandboxscan/internal/wasm"
)

// MostPages is the largest memory that a metered module may have. It is a page short
// of 4 GiB, so that of nearby addresses which wrap around, the lowest is out of bounds.
const MostPages = 1<<16 - 1

const (
	// nearby is less than a page.
	nearby = 1 << 15
	// largestOffset leaves room to add that.
	largestOffset = 1 << 31
	// mostBases bounds the locals that a function gains.
	mostBases = 8
)

// A boundsSharer has nearby accesses in straight code share one check of their bounds. The package comment says how.
type boundsSharer struct {
	module *wasm.Module
	straight
	// firstBase is the index of the first local that the current function gains, and bases is how many.
	firstBase, bases uint32

	edits   []edit
	written []byte
}

// An edit replaces some of the module's code, or none, with a part of boundsSharer.written.
type edit struct{ old, new wasm.Span }

// flush appends the straight code, and starts anew.
func (b *boundsSharer) flush(out []byte) []byte {
	b.edits, b.written = b.edits[:0], b.written[:0]
	rest := slices.DeleteFunc(b.accesses, func(a access) bool { return a.Value >= largestOffset })
	slices.SortFunc(rest, func(x, y access) int {
		return cmp.Or(cmp.Compare(x.address.unknown, y.address.unknown), cmp.Compare(x.address.plus, y.address.plus))
	})
	for base := uint32(0); len(rest) > 0 && base < mostBases; {
		lowest, count := rest[0].address, 1
		for count < len(rest) && rest[count].address.unknown == lowest.unknown && uint32(rest[count].address.plus-lowest.plus) < nearby {
			count++
		}
		if count > 1 {
			b.share(rest[:count], b.firstBase+base)
			base++
		}
		rest, b.bases = rest[count:], max(b.bases, base)
	}

	slices.SortFunc(b.edits, func(x, y edit) int {
		return cmp.Or(cmp.Compare(x.old.Start, y.old.Start), cmp.Compare(x.old.End, y.old.End))
	})
	copied := b.code.Start
	for _, e := range b.edits {
		out = append(append(out, b.module.File[copied:e.old.Start]...), b.written[e.new.Start:e.new.End]...)
		copied = e.old.End
	}
	out = append(out, b.module.File[copied:b.code.End]...)
	b.reset()
	return out
}

// share has some accesses count from the address of the first, which is the lowest, and keeps that in a local.
func (b *boundsSharer) share(group []access, base uint32) {
	lowest := group[0].address.plus
	offsetOf := func(a access) uint32 { return uint32(a.Value) + uint32(a.address.plus-lowest) }
	earliest, lastByte := group[0].address, uint32(0)
	for _, a := range group {
		lastByte = max(lastByte, offsetOf(a)+uint32(a.Op.Width())-1)
		if a.address.code.End < earliest.code.End {
			earliest = a.address
		}
	}
	for _, a := range group {
		code, old := b.written, wasm.Span{Start: a.address.code.End, End: a.address.code.End}
		switch {
		case a.address == earliest:
			if earliest.plus != lowest {
				code = append(appendSigned(append(code, wabin.OpcodeI32Const), int64(lowest-earliest.plus)), wabin.OpcodeI32Add)
			}
			code = appendIndex(append(code, wabin.OpcodeLocalTee), base)
			code = append(appendIndex(append(code, wabin.OpcodeI32Load8U, 0), lastByte), wabin.OpcodeDrop)
		case a.address.isPure:
			old = a.address.code
		default:
			code = append(code, wabin.OpcodeDrop)
		}
		b.edit(old, appendIndex(append(code, wabin.OpcodeLocalGet), base))

		_, alignmentSize := binary.Uvarint(b.module.Bytes(a.Span)[1:])
		b.edit(wasm.Span{Start: a.Start + 1 + alignmentSize, End: a.End}, appendIndex(b.written, offsetOf(a)))
	}
}

// edit takes b.written with the new code appended.
func (b *boundsSharer) edit(old wasm.Span, written []byte) {
	b.edits = append(b.edits, edit{old, wasm.Span{Start: len(b.written), End: len(written)}})
	b.written = written
}

// appendLocals appends a function's declarations of locals, with those that it has gained.
func (b *boundsSharer) appendLocals(out, declared []byte) []byte {
	if b.bases == 0 {
		return append(out, declared...)
	}
	return append(out, appendEntries(declared, [][]byte{{byte(b.bases), wabin.ValueTypeI32}})...)
}
