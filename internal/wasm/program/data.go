package program

import (
	"encoding/binary"
	"iter"
	"slices"

	"github.com/sandboxscan/sandboxscan/internal/wasm/symbols"
)

// Words yields the address and the value of each aligned word of the data.
func (p *Program) Words() iter.Seq2[uint64, uint64] {
	return func(yield func(at, value uint64) bool) {
		size := uint64(p.PointerSize)
		for _, r := range p.Image.Regions {
			for at := (r.Start + size - 1) &^ (size - 1); at+size <= r.End(); at += size {
				value := uint64(binary.LittleEndian.Uint32(r.Data[at-r.Start:]))
				if size == symbols.Word {
					value = binary.LittleEndian.Uint64(r.Data[at-r.Start:])
				}
				if !yield(at, value) {
					return
				}
			}
		}
	}
}

// followData credits each function with the strings and the functions in the tables that
// it refers to. It looks deep into the tables of the tool's own code, and only at the
// start of the runtime's.
func (p *Program) followData() {
	const ownDepth = 3
	w := dataWalk{Program: p, budget: len(p.File)}
	for f := range p.Code {
		w.function, w.seen = &p.Code[f], nil
		if p.Own[f] && p.Named {
			w.seen = map[uint64]bool{}
		}
		for _, r := range w.function.refs {
			w.site = r.site
			switch address := uint64(r.address); {
			case p.stringAt[address] != nil: // a string, and no table
			case w.seen != nil:
				w.walkRecord(address, ownDepth)
			default:
				w.walkHead(address)
			}
		}
	}
	for _, s := range p.Strings {
		slices.Sort(s.Sites)
		s.Sites = slices.Compact(s.Sites)
	}
}

// A dataWalk reads the data that a function refers to at one site.
type dataWalk struct {
	*Program
	function *Function
	site     int
	// seen is nil outside the tool's own code.
	seen   map[uint64]bool
	budget int // how many more words may be read
}

// credit reads a word of data. If that is the address of a string or of a Go function, it
// records that the current site uses it.
func (w *dataWalk) credit(at uint64) (value uint64, followed bool) {
	value = w.Image.Uint(at, w.PointerSize)
	if s := w.stringAt[value]; s != nil {
		s.usedAt(w.site)
		return value, true
	}
	f, isFunction := w.Go.FunctionAt(value)
	if isFunction {
		w.function.Edges = append(w.function.Edges, Edge{w.site, Address, f})
	}
	return value, isFunction
}

// walkHead credits the first word of a record, and the words of the same kind after it: the
// pieces of a Rust format, or the methods in the table of a Go interface (an itab).
func (w *dataWalk) walkHead(address uint64) {
	const methodsInItab, most = 24, 32
	at, step := address, 2*uint64(w.PointerSize)
	if w.Go != nil {
		first, followed := w.credit(address)
		if _, isItab := w.Go.TypeAt(first); followed || !isItab {
			return
		}
		at, step = address+methodsInItab, symbols.Word
	}
	for end := min(w.NextStart(address), at+most*step); at < end; at += step {
		if _, followed := w.credit(at); !followed {
			return
		}
	}
}

// walkRecord credits each word of a record, and of the records that it points to, down to
// a depth. A pointer with a small count after it may be a slice of encoded bytes, and is
// kept as a blob.
func (w *dataWalk) walkRecord(address uint64, depth int) {
	const longest = 16 << 10
	if w.seen[address] || address%uint64(w.PointerSize) != 0 {
		return
	}
	w.seen[address] = true
	if w.Go != nil {
		if _, isType := w.Go.TypeAt(address); isType {
			return
		}
	}
	for at, end := address, min(w.NextStart(address), address+longest); at < end && w.budget > 0; at += uint64(w.PointerSize) {
		w.budget--
		value, followed := w.credit(at)
		if !followed && depth > 1 && w.IsAddress(value) {
			w.walkRecord(value, depth-1)
			if size := w.Image.Uint(at+uint64(w.PointerSize), w.PointerSize); shortestEncoded <= size && size <= longestDisguised {
				w.blobs = append(w.blobs, String{Value: string(w.Image.Bytes(value, size)), Address: value, Bounded: true, Sites: []int{w.site}})
			}
		}
	}
}
