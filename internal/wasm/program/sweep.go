package program

import (
	"encoding/binary"

	wabin "github.com/tetratelabs/wabin/wasm"

	"github.com/sandboxscan/sandboxscan/internal/wasm"
)

// longestString bounds the constants that are taken for a length.
const longestString = 1 << 20

// A dataRef is a constant in the code that could be the address of some data.
type dataRef struct {
	site    int
	address uint32
	// near are the constants around it, of which one may be its length.
	near [6]uint32
}

// inlineBytes are constants in the code that are compared with memory, or stored in it, at
// neighbouring offsets. Compilers handle short strings in that way, a word at a time.
type inlineBytes struct {
	sites    []int
	offset   int64
	data     []byte
	compared bool
}

// A sweeper reads one function after another.
type sweeper struct {
	*Program
	index    uint32
	function *Function

	// constants are those of the current function that could be addresses or lengths.
	constants []Number
	// previous and earlier are the last two instructions, conversions aside.
	previous, earlier wasm.Instruction
	// added is the last constant that was added to anything since the last load or store.
	added int64
	// loads are the last two loads, each with the constant in added counted into its offset.
	loads [2]wasm.Instruction
}

func (s *sweeper) sweep(function uint32) error {
	*s = sweeper{Program: s.Program, index: function, function: &s.Code[function], constants: s.constants[:0]}
	own, code := s.Own[function], s.Scan(s.Body(function))
	for code.Next() {
		in := code.Instruction
		if IsConversion(in.Op) {
			continue
		}
		if s.previous.Op.IsInteger() {
			s.noteConstant(s.previous, in.Op)
		}
		switch {
		case in.Op == wasm.OpCall || in.Op == wasm.OpReturnCall:
			s.addEdge(in.Start, Direct, in.Index)
		case in.Op == wasm.OpRefFunc:
			s.addEdge(in.Start, Address, in.Index)
		case in.Op == wasm.OpCallIndirect || in.Op == wasm.OpReturnCallIndirect:
			s.addEdge(in.Start, Indirect, uint32(in.Value))
		case in.Op.IsLoad() && s.Go == nil && s.IsAddress(uint64(in.Value)):
			s.constants = append(s.constants, Number{in.Start, in.Value})
		}
		if own {
			s.collectInline(in)
		}
		s.previous, s.earlier = in, s.previous
	}
	s.pairConstants()
	return code.Err()
}

// IsConversion reports whether an instruction only changes the width of an address.
func IsConversion(op wasm.Op) bool {
	return op == wasm.Op(wabin.OpcodeI32WrapI64) || op == wasm.Op(wabin.OpcodeI64ExtendI32U)
}

func isAddition(op wasm.Op) bool {
	return op == wasm.Op(wabin.OpcodeI32Add) || op == wasm.Op(wabin.OpcodeI64Add)
}

func (s *sweeper) addEdge(site int, kind EdgeKind, to uint32) {
	s.function.Edges = append(s.function.Edges, Edge{site, kind, to})
}

// noteConstant sorts a constant by what it could be: a function's address, the address or
// the length of some data, or a large number.
func (s *sweeper) noteConstant(in wasm.Instruction, next wasm.Op) {
	n := uint64(in.Value)
	if s.Go != nil {
		// Go computes in 64 bits, and uses 32-bit constants only for jumps, the stack and the size of a copy.
		f, ok := s.Go.FunctionAt(n &^ 0xffff)
		isReturnAddress := ok && f == s.index
		if isReturnAddress || in.Op == wasm.OpI32Const && next != wasm.OpMemoryCopy {
			return
		}
		if f, ok := s.Go.FunctionAt(n); ok {
			s.addEdge(in.Start, Address, f)
			return
		}
	}
	switch {
	case s.IsAddress(n) || n <= longestString && !isAddition(next):
		s.constants = append(s.constants, Number{in.Start, in.Value})
	case s.Own[s.index] && in.Value > longestString:
		s.function.Large = append(s.function.Large, Number{in.Start, in.Value})
	}
}

// pairConstants makes a dataRef of each address, with the nearest constants first.
func (s *sweeper) pairConstants() {
	for i, c := range s.constants {
		if !s.IsAddress(uint64(c.Value)) {
			continue
		}
		r := dataRef{site: c.Site, address: uint32(c.Value)}
		for n, distance := range [len(r.near)]int{1, -1, 2, -2, 3, -3} {
			if j := i + distance; 0 <= j && j < len(s.constants) {
				r.near[n] = uint32(s.constants[j].Value)
			}
		}
		s.function.refs = append(s.function.refs, r)
	}
}

// collectInline looks for a constant that is stored in memory, or compared with what was
// loaded from it.
func (s *sweeper) collectInline(in wasm.Instruction) {
	constant := s.previous
	// LLVM compares several words by the OR of their XORs.
	compares := in.Op.IsEquality() || in.Op == wasm.Op(wabin.OpcodeI32Xor) || in.Op == wasm.Op(wabin.OpcodeI64Xor)
	switch {
	case isAddition(in.Op) && constant.Op.IsInteger():
		s.added = constant.Value
	case in.Op.IsLoad():
		in.Value, s.added = in.Value+s.added, 0
		s.loads = [2]wasm.Instruction{s.loads[1], in}
	case in.Op.IsStore():
		if constant.Op.IsInteger() {
			s.addInline(in.Start, in.Value+s.added, constant.Value, in.Op.Width(), false)
		}
		s.added = 0
	case compares && s.loads[1].Op.IsLoad():
		if !constant.Op.IsInteger() {
			constant = s.earlier
		}
		if constant.Op.IsInteger() {
			s.addCompared(in.Start, constant.Value)
		}
	}
}

func (s *sweeper) addCompared(site int, value int64) {
	first, last := s.loads[0], s.loads[1]
	// Go makes one number of two loads, which may overlap.
	if first.Op.IsLoad() && value>>(8*last.Op.Width()) > 0 {
		s.addInline(site, first.Value, value, first.Op.Width(), true)
		value >>= 8 * first.Op.Width()
	}
	s.addInline(site, last.Value, value, last.Op.Width(), true)
}

// addInline records the bytes of a constant. It appends them to the last ones if they
// start where those end, or overlap that end.
func (s *sweeper) addInline(site int, offset, value int64, width int, compared bool) {
	data := binary.LittleEndian.AppendUint64(nil, uint64(value))[:width]
	// Zeros at the top mean a small number or an address.
	if data[width-1] == 0 && (width == 1 || data[width-2] == 0) {
		return
	}
	if all := s.function.inline; len(all) > 0 {
		last := &all[len(all)-1]
		at, end := offset-last.offset, int64(len(last.data))
		if last.compared == compared && 0 < at && at <= end && end < at+int64(width) {
			last.data, last.sites = append(last.data[:at], data...), append(last.sites, site)
			return
		}
	}
	s.function.inline = append(s.function.inline, inlineBytes{[]int{site}, offset, data, compared})
}
