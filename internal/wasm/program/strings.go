package program

import (
	"bytes"
	"cmp"
	"iter"
	"maps"
	"slices"

	"github.com/sandboxscan/sandboxscan/internal/wasm"
	"github.com/sandboxscan/sandboxscan/internal/wasm/symbols"
)

// A String is text in a module.
type String struct {
	Value string
	// Address is where it lies in memory, or for one InCode in the file.
	Address uint64
	// InCode says that it is spelt out by instructions, and Compared that they compare it with memory.
	InCode, Compared bool
	// Bounded says that code or data gives its start and its end. Any other is
	// a run of text that nothing is known to use.
	Bounded bool
	// Layers are the encodings that were taken off to get Value, the outermost first.
	Layers []string
	// Sites use it, directly or through data. They are in order.
	Sites []int
}

// StringAt returns the bounded string that starts at an address, or nil.
func (p *Program) StringAt(address uint64) *String { return p.stringAt[address] }

// IsOwn reports whether the tool's own code uses a string.
func (p *Program) IsOwn(s *String) bool {
	return slices.ContainsFunc(s.Sites, func(site int) bool { return p.Own[p.FunctionOf(site)] })
}

// endsStringsAtNUL says that strings end at a NUL. Those of Go and Rust have a length instead.
func (p *Program) endsStringsAtNUL() bool {
	return p.Language != symbols.Go && p.Language != symbols.Rust
}

// pointers yields each word of the data that holds an address, and that address.
func (p *Program) pointers() iter.Seq2[uint64, uint64] {
	return func(yield func(at, address uint64) bool) {
		for at, value := range p.words() {
			if p.IsAddress(value) && !yield(at, value) {
				return
			}
		}
	}
}

func (p *Program) findStrings() {
	for _, address := range p.pointers() {
		p.starts = append(p.starts, address)
	}
	for _, f := range p.Code {
		for _, r := range f.refs {
			p.starts = append(p.starts, uint64(r.address))
		}
	}
	slices.Sort(p.starts)
	p.starts = slices.Compact(p.starts)

	b := stringFinder{Program: p, runs: p.Image.TextRuns(), found: map[span]*String{}, budget: 4*len(p.File) + longestString}
	p.stringAt = map[uint64]*String{}
	for at, address := range p.pointers() {
		b.add(address, b.lengthInData(at, address))
	}
	for _, f := range p.Code {
		for _, r := range f.refs {
			if s := b.add(uint64(r.address), b.lengthInCode(r)); s != nil {
				s.Sites = append(s.Sites, r.site)
			}
		}
	}
	b.sort()
	b.placeUnpairedRefs()
	b.addLeftovers()
	b.sort()
	p.addInlineStrings()
}

type span struct{ address, size uint64 }

// stringFinder finds where strings end.
type stringFinder struct {
	*Program
	runs  []wasm.Region
	found map[span]*String
	// spare is how many more bytes may be looked at, since strings can overlap without end.
	budget int
}

func (b *stringFinder) add(address, size uint64) *String {
	s, known := b.found[span{address, size}]
	if known || size == 0 || size > longestString || b.budget < 0 {
		return s
	}
	text := b.Image.Bytes(address, size)
	scanned := wasm.Printable(text)
	if b.budget -= scanned; uint64(scanned) == size {
		s = &String{Value: string(text), Address: address, Bounded: true}
		if old := b.stringAt[address]; old == nil || len(old.Value) < len(text) {
			b.stringAt[address] = s
		}
	}
	b.found[span{address, size}] = s
	return s
}

func (b *stringFinder) sort() {
	b.Strings = slices.DeleteFunc(b.Strings, func(s *String) bool { return s.Bounded })
	b.Strings = slices.DeleteFunc(slices.AppendSeq(b.Strings, maps.Values(b.found)), func(s *String) bool { return s == nil })
	slices.SortStableFunc(b.Strings, func(x, y *String) int {
		return cmp.Or(cmp.Compare(x.Address, y.Address), len(y.Value)-len(x.Value))
	})
}

func (b *stringFinder) lengthToNUL(address uint64) uint64 {
	if s := b.stringAt[address]; s != nil || b.budget < 0 {
		return uint64(len(cmp.Or(s, &String{}).Value))
	}
	size := bytes.IndexByte(b.Image.Bytes(address, longestString), 0)
	b.budget -= size / 16 // for a search, which is that much quicker
	return uint64(max(0, size))
}

func (b *stringFinder) lengthInData(at, address uint64) uint64 {
	if b.endsStringsAtNUL() {
		return b.lengthToNUL(address)
	}
	// Much else is a pointer and a count, but seldom one that ends where a string should.
	size := b.Image.Uint(at+uint64(b.Word()), b.Word())
	if size <= longestString && (b.endsAt(address+size) && (size > 1 || b.inRun(address)) || b.inRun(address) && address+size < b.NextStart(address)) {
		return size
	}
	return 0
}

// lengthInCode chooses among the constants near an address. Strings lie end to
// end, so the right one leads to the start of the next.
func (b *stringFinder) lengthInCode(r dataRef) (best uint64) {
	address := uint64(r.address)
	if b.endsStringsAtNUL() {
		return b.lengthToNUL(address)
	}
	for _, n := range r.near {
		if size := uint64(n); size > 0 && (best == 0 || size < best) && size <= longestString && b.endsAt(address+size) {
			best = size
		}
	}
	if best == 0 && b.inRun(address) && b.stringAt[address] == nil && address+uint64(r.near[0]) < b.NextStart(address) {
		return uint64(r.near[0]) // the neighbour is one that nothing uses
	}
	return best
}

func (b *stringFinder) endsAt(address uint64) bool {
	_, starts := slices.BinarySearch(b.starts, address)
	return starts || b.inRun(address-1) && !b.inRun(address)
}

func (b *stringFinder) inRun(address uint64) bool {
	_, found := slices.BinarySearchFunc(b.runs, address, func(r wasm.Region, address uint64) int {
		if r.End() <= address {
			return -1
		}
		return max(0, cmp.Compare(r.Start, address))
	})
	return found
}

// placeUnpairedRefs deals with addresses that came with no length: code that
// copies or indexes a string, or passes a length that it keeps elsewhere.
func (b *stringFinder) placeUnpairedRefs() {
	for _, f := range b.Code {
		for _, r := range f.refs {
			address := uint64(r.address)
			if b.budget < 0 || !b.inRun(address) || b.found[span{address, b.lengthInCode(r)}] != nil {
				continue
			}
			i, _ := slices.BinarySearchFunc(b.Strings, address+1, func(s *String, address uint64) int { return cmp.Compare(s.Address, address) })
			var s *String
			if i > 0 && address < b.Strings[i-1].Address+uint64(len(b.Strings[i-1].Value)) {
				s = b.Strings[i-1]
			} else if s = b.stringAt[address]; s == nil {
				size, _ := wasm.TextPrefix(b.Image.Bytes(address, b.NextStart(address)-address))
				s = b.add(address, uint64(size))
			}
			if s != nil {
				s.Sites = append(s.Sites, r.site)
			}
		}
	}
	b.sort()
}

// addLeftovers lists the text between the bounded strings, so that none is hidden.
func (b *stringFinder) addLeftovers() {
	rest := &wasm.InitialMemory{Passive: b.Image.Passive}
	next := b.Strings
	for _, r := range b.Image.Regions {
		from := r.Start
		for ; len(next) > 0 && next[0].Address < r.End(); next = next[1:] {
			if s := next[0]; s.Address > from {
				rest.Regions = append(rest.Regions, wasm.Region{Start: from, Data: b.Image.Bytes(from, s.Address-from)})
			}
			from = max(from, next[0].Address+uint64(len(next[0].Value)))
		}
		rest.Regions = append(rest.Regions, wasm.Region{Start: from, Data: r.Data[from-r.Start:]})
	}
	for _, run := range rest.TextRuns() {
		b.Strings = append(b.Strings, &String{Value: string(run.Data), Address: run.Start})
	}
}

func (p *Program) addInlineStrings() {
	const shortestStored = 4
	for _, f := range p.Code {
		for _, piece := range f.inline {
			text := bytes.TrimSuffix(piece.data, []byte{0})
			if wasm.IsText(text) && (piece.compared && len(text) > 1 || len(text) >= shortestStored) {
				p.Strings = append(p.Strings, &String{
					Value: string(text), Address: uint64(piece.sites[0]), InCode: true, Compared: piece.compared, Bounded: true, Sites: piece.sites,
				})
			}
		}
	}
}
