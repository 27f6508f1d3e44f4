package program

import (
	"encoding/binary"
	"iter"
	"slices"

	"github.com/sandboxscan/sandboxscan/internal/wasm/symbols"
)

// words yields the address and the value of each aligned word of the data.
func (p *Program) words() iter.Seq2[uint64, uint64] {
	return func(yield func(at, value uint64) bool) {
		size := uint64(p.Word())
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

// followData credits each function with the strings and functions in the
// tables that it refers to. For the runtime it looks only at the first entry.
func (p *Program) followData() {
	const ownDepth = 3
	w := dataWalk{Program: p, budget: len(p.File)}
	for f := range p.Code {
		w.function, w.seen = &p.Code[f], nil
		if p.Own[f] && p.Named {
			w.seen = map[uint64]bool{}
		}
		for _, r := range w.function.refs {
			if w.site = r.site; p.stringAt[uint64(r.address)] != nil {
				continue
			}
			if w.seen != nil {
				w.walkRecord(uint64(r.address), ownDepth)
			} else {
				w.walkHead(uint64(r.address))
			}
		}
	}
	for _, s := range p.Strings {
		slices.Sort(s.Sites)
		s.Sites = slices.Compact(s.Sites)
	}
}

type dataWalk struct {
	*Program
	function *Function
	site     int
	seen     map[uint64]bool
	budget   int // words
}

// credit follows one that is a string's address or, in Go, a function's.
func (w *dataWalk) credit(at uint64) (value uint64, followed bool) {
	value = w.Image.Uint(at, w.Word())
	if s := w.stringAt[value]; s != nil {
		s.Sites = append(s.Sites, w.site)
		return value, true
	}
	if w.Go != nil {
		if f, ok := w.Go.FunctionAt(value); ok {
			w.function.Edges = append(w.function.Edges, Edge{w.site, Address, f})
			return value, true
		}
	}
	return value, false
}

// walkHead follows the first word of a record, and what comes straight after it:
// the pieces of a Rust format, or the methods of a Go interface.
func (w *dataWalk) walkHead(address uint64) {
	const methodsInItab, most = 24, 32
	at, step := address, 2*uint64(w.Word())
	if w.Go != nil {
		if _, followed := w.credit(address); followed {
			return
		}
		if _, isItab := w.Go.TypeAt(w.Image.Uint(address, symbols.Word)); !isItab {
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

func (w *dataWalk) walkRecord(address uint64, depth int) {
	const longest = 16 << 10
	if w.seen[address] || address%uint64(w.Word()) != 0 {
		return
	}
	w.seen[address] = true
	if w.Go != nil {
		if _, isType := w.Go.TypeAt(address); isType {
			return
		}
	}
	for at, end := address, min(w.NextStart(address), address+longest); at < end && w.budget > 0; at += uint64(w.Word()) {
		w.budget--
		if value, followed := w.credit(at); !followed && depth > 1 && w.IsAddress(value) {
			w.walkRecord(value, depth-1)
			if size := w.Image.Uint(at+uint64(w.Word()), w.Word()); shortestEncoded <= size && size <= longestDisguised {
				w.blobs = append(w.blobs, String{Value: string(w.Image.Bytes(value, size)), Address: value, Bounded: true, Sites: []int{w.site}})
			}
		}
	}
}
