package wasm

import wabin "github.com/tetratelabs/wabin/wasm"

func (r *reader) valueType() {
	if code := r.byte(); code < wabin.ValueTypeV128 || code > wabin.ValueTypeI32 {
		r.checkReference(code)
	}
}

func (r *reader) referenceType() { r.checkReference(r.byte()) }

func (r *reader) checkReference(code byte) {
	const exnref, nullExnref, refNull, ref = 0x69, 0x74, 0x63, 0x64
	switch {
	case code == wabin.ValueTypeFuncref || code == wabin.ValueTypeExternref:
	case code == exnref || code == nullExnref:
		r.fail(errExceptions)
	case code == refNull || code == ref || exnref < code && code < nullExnref:
		r.fail(errGC)
	default:
		r.malformed("unknown value type")
	}
}

// A Signature is how many values a function or a block takes and gives.
type Signature struct {
	Params, Results int
	// Text is its encoding, so it is equal for equal types.
	Text string
}

// These stand for the type of a block that takes nothing, and gives nothing or one value.
// The type of any other block is an index into Signatures.
const (
	blockEmpty  = -1
	blockResult = -2
)

// BlockSignature returns the type of a block, a loop or an if.
func (m *Module) BlockSignature(in Instruction) Signature {
	switch in.Value {
	case blockEmpty:
		return Signature{}
	case blockResult:
		return Signature{Results: 1}
	}
	return m.Signatures[in.Value]
}

// SignatureOf returns a function's type.
func (m *Module) SignatureOf(function uint32) Signature {
	return m.Signatures[m.functionTypes[function]]
}

// blockType reads a signed number: negative for no result or a value type,
// and otherwise the index of a function type.
func (r *reader) blockType() int64 {
	const empty, signBit = 0x40, 0x40
	switch {
	case r.remaining() == 0 || r.data[r.pos] == empty:
		r.byte()
		return blockEmpty
	case r.data[r.pos]&0xc0 == signBit:
		r.valueType()
		return blockResult
	}
	index := r.index("type", r.module.Types)
	if r.data[r.pos-1]&signBit != 0 {
		r.malformed("unknown block type")
	}
	return int64(index)
}
