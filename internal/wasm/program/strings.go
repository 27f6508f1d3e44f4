package program

import (
	"bytes"
	"cmp"
	"maps"
	"slices"
	"sort"

	"github.com/sandboxscan/sandboxscan/internal/wasm"
	"github.com/sandboxscan/sandboxscan/internal/wasm/symbols"
)

// A String is text in a module.
type String struct {
	Value string
	// Address is where it lies in memory or, if it is InCode, in the file.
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

// usedAt adds a site to a string, which may be nil.
func (s *String) usedAt(site int) {
	if s != nil {
		s.Sites = append(s.Sites, site)
	}
}

// StringAt returns the bounded string that starts at an address, or nil.
func (p *Program) StringAt(address uint64) *String { return p.stringAt[address] }

// IsOwn reports whether the tool's own code uses a string.
func (p *Program) IsOwn(s *String) bool {
	return slices.ContainsFunc(s.Sites, func(site int) bool { return p.Own[p.FunctionOf(site)] })
}

// endsStringsAtNUL is false for Go and Rust, whose strings have a length instead.
func (p *Program) endsStringsAtNUL() bool {
	return p.Language != symbols.Go && p.Language != symbols.Rust
}

// findStrings works out where strings start and end. In Go and Rust they lie end
// to end with nothing between them. So it first collects every address that code
// or data refers to, and then looks beside each for a length that leads to another
// such address, or to the end of the text.
func (p *Program) findStrings() {
	var pointers []uint64 // where the data holds an address
	for at, value := range p.Words() {
		if p.IsAddress(value) {
			pointers, p.starts = append(pointers, at), append(p.starts, value)
		}
	}
	var refs []dataRef
	for _, f := range p.Code {
		refs = append(refs, f.refs...)
	}
	for _, r := range refs {
		p.starts = append(p.starts, uint64(r.address))
	}
	slices.Sort(p.starts)
	p.starts, p.stringAt = slices.Compact(p.starts), map[uint64]*String{}

	text := wasm.InitialMemory{Regions: p.Image.TextRuns()}
	b := stringFinder{Program: p, text: text, found: map[span]*String{}, budget: 4*len(p.File) + longestString}
	for _, at := range pointers {
		address := p.Image.Uint(at, p.PointerSize)
		b.add(address, b.lengthInData(at, address))
	}
	for _, r := range refs {
		b.add(uint64(r.address), b.lengthInCode(r)).usedAt(r.site)
	}
	b.sort()
	b.placeUnpairedRefs(refs)
	b.addLeftovers()
	b.sort()
	p.addInlineStrings()
}

type span struct{ address, size uint64 }

// A stringFinder finds where strings end.
type stringFinder struct {
	*Program
	// text is the part of the data that is runs of text.
	text wasm.InitialMemory
	// found has nil for a span that was tried, and is not text.
	found map[span]*String
	// budget is how many more bytes may be looked at. A hostile module could make strings overlap without end.
	budget int
}

// add returns the string with an address and a size, or nil if those bytes are not text.
func (b *stringFinder) add(address, size uint64) *String {
	s, known := b.found[span{address, size}]
	if known || size == 0 || size > longestString || b.budget < 0 {
		return s
	}
	text := b.Image.Bytes(address, size)
	scanned := wasm.Printable(text)
	b.budget -= scanned
	if uint64(scanned) == size {
		s = &String{Value: string(text), Address: address, Bounded: true}
		if old := b.stringAt[address]; old == nil || len(old.Value) < len(text) {
			b.stringAt[address] = s
		}
	}
	b.found[span{address, size}] = s
	return s
}

// sort brings Strings up to date with what has been found, in order of address, and the longest first.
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
	b.budget -= size / 16 // a search is that much quicker than a check for text
	return uint64(max(0, size))
}

// lengthInData returns the length of the string that the pointer stored at "at" leads to, or 0.
func (b *stringFinder) lengthInData(at, address uint64) uint64 {
	if b.endsStringsAtNUL() {
		return b.lengthToNUL(address)
	}
	// Many things are a pointer and a count, but few end where a string should.
	size := b.Image.Uint(at+uint64(b.PointerSize), b.PointerSize)
	endsWell := b.endsAt(address+size) && (size > 1 || b.inRun(address))
	if size <= longestString && (endsWell || b.fitsBeforeNext(address, size)) {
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
	if best == 0 && b.stringAt[address] == nil && b.fitsBeforeNext(address, uint64(r.near[0])) {
		return uint64(r.near[0])
	}
	return best
}

// fitsBeforeNext accepts a string that ends early, as it does if nothing refers to the string after it.
func (b *stringFinder) fitsBeforeNext(address, size uint64) bool {
	return b.inRun(address) && address+size < b.NextStart(address)
}

// endsAt reports whether a string could end at an address: something else starts there, or the text stops.
func (b *stringFinder) endsAt(address uint64) bool {
	_, starts := slices.BinarySearch(b.starts, address)
	return starts || b.inRun(address-1) && !b.inRun(address)
}

func (b *stringFinder) inRun(address uint64) bool { return b.text.From(address) != nil }

// placeUnpairedRefs deals with addresses that came with no length, as in code that
// copies or indexes a string. Each is credited to the known string that it points
// into, or else starts a string that runs to the next address referred to.
func (b *stringFinder) placeUnpairedRefs(refs []dataRef) {
	for _, r := range refs {
		address := uint64(r.address)
		if b.budget < 0 || !b.inRun(address) {
			continue
		}
		paired := b.found[span{address, b.lengthInCode(r)}]
		i := sort.Search(len(b.Strings), func(i int) bool { return b.Strings[i].Address > address })
		switch {
		case paired != nil:
		case i > 0 && address < b.Strings[i-1].Address+uint64(len(b.Strings[i-1].Value)):
			b.Strings[i-1].usedAt(r.site)
		case b.stringAt[address] != nil:
			b.stringAt[address].usedAt(r.site)
		default:
			size, _ := wasm.TextPrefix(b.Image.Bytes(address, b.NextStart(address)-address))
			b.add(address, uint64(size)).usedAt(r.site)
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

// addInlineStrings lists the text that instructions spell out.
func (p *Program) addInlineStrings() {
	const shortestStored = 4
	for _, f := range p.Code {
		for _, inline := range f.inline {
			text := bytes.TrimSuffix(inline.data, []byte{0})
			if wasm.IsText(text) && (inline.compared && len(text) > 1 || len(text) >= shortestStored) {
				p.Strings = append(p.Strings, new(inline.asString(text)))
			}
		}
	}
}

func (b inlineBytes) asString(text []byte) String {
	return String{Value: string(text), Address: uint64(b.sites[0]), InCode: true, Compared: b.compared, Bounded: true, Sites: b.sites}
}
