package meter

import (
	"math"
	"slices"
	"strconv"
	"strings"

	wabin "github.com/tetratelabs/wabin/wasm"

	"github.com/sandboxscan/sandboxscan/internal/wasm"
)

// InterpretedParams is the most parameters that a call of [Interpret] can pass on.
const InterpretedParams = 6

// A SharedState is what two instances must have in common, besides their memory and the tank, to
// take turns in one run. A module has one only if nothing else in it can change.
type SharedState struct {
	// Globals names an export for each of the module's own globals.
	Globals []string
	// Data is the part of memory that making an instance writes to.
	Data wasm.Span
}

// FunctionName returns the name under which Binary exports a function, if it has a [SharedState].
func FunctionName(function uint32) string {
	return HostModule + ".f" + strconv.FormatUint(uint64(function), 10)
}

// usesReferences is true of the instructions whose effect could not be copied to another instance.
func usesReferences(op wasm.Op) bool {
	switch op {
	case wasm.OpRefFunc, wasm.OpTableSet, wasm.OpTableGrow, wasm.OpTableFill, wasm.OpTableCopy, wasm.OpTableInit, wasm.OpElemDrop, wasm.OpDataDrop:
		return true
	}
	return false
}

// sharedState is called once all the code has been read.
func (r *rewriter) sharedState() *SharedState {
	const mostGlobals, mostGaps = 64, 16 << 20 // since they are copied at each turn, and in each run
	const mostFunctions = 20_000               // since each is exported, and wazero searches all exports for each function
	m := r.module
	takesOurNames := slices.ContainsFunc(m.Exports, func(e wasm.Export) bool { return strings.HasPrefix(e.Name, HostModule+".") })
	if r.usesReferences || takesOurNames || len(m.Memories) != 1 || m.Globals > mostGlobals || m.Functions > mostFunctions || !areNumbers(m.GlobalTypes) {
		return nil
	}
	first, end := uint64(math.MaxUint32), uint64(0)
	for _, segment := range m.Data {
		if !segment.Fixed {
			return nil
		}
		first, end = min(first, uint64(segment.Offset)), max(end, uint64(segment.Offset)+uint64(segment.End-segment.Start))
	}
	first = min(first, end)
	if end-first > uint64(len(m.File))+mostGaps || end > math.MaxInt32 {
		return nil
	}
	shared := &SharedState{Data: wasm.Span{Start: int(first), End: int(end)}}
	for i := range int(m.Globals) {
		shared.Globals = append(shared.Globals, HostModule+".g"+strconv.Itoa(i))
	}
	return shared
}

func (s *SharedState) globalExports() (entries [][]byte) {
	if s != nil {
		for i, name := range s.Globals {
			entries = append(entries, exportEntry(name, wabin.ExternTypeGlobal, uint32(i)))
		}
	}
	return entries
}

func (m *Module) functionExports() (entries [][]byte) {
	if m.Shared != nil {
		for i := range m.Bodies {
			entries = append(entries, exportEntry(FunctionName(m.indexOf(i)), wabin.ExternTypeFunc, m.indexOf(i)))
		}
	}
	return entries
}

// indexOf returns the index in Binary of the function that has a body.
func (m *Module) indexOf(body int) uint32 { return m.ImportedFunctions + addedImports + uint32(body) }

// conversions have, for each type of number, the code that turns it into the bits of an i64, and back.
var conversions = map[wabin.ValueType]struct{ toBits, fromBits []byte }{
	wabin.ValueTypeI32: {[]byte{wabin.OpcodeI64ExtendI32U}, []byte{wabin.OpcodeI32WrapI64}},
	wabin.ValueTypeI64: {},
	wabin.ValueTypeF32: {[]byte{wabin.OpcodeI32ReinterpretF32, wabin.OpcodeI64ExtendI32U}, []byte{wabin.OpcodeI32WrapI64, wabin.OpcodeF32ReinterpretI32}},
	wabin.ValueTypeF64: {[]byte{wabin.OpcodeI64ReinterpretF64}, []byte{wabin.OpcodeF64ReinterpretI64}},
}

func areNumbers(types []wabin.ValueType) bool {
	return !slices.ContainsFunc(types, func(t wabin.ValueType) bool {
		_, isNumber := conversions[t]
		return !isNumber
	})
}

// typesOf returns false if [Interpret] cannot stand in for a function of a signature.
func typesOf(s wasm.Signature) (params, results []wabin.ValueType, ok bool) {
	if s.Params > InterpretedParams || s.Results > 1 || len(s.Text) != 2+s.Params+s.Results {
		return nil, nil, false
	}
	params, results = []byte(s.Text[1:1+s.Params]), []byte(s.Text[2+s.Params:])
	return params, results, areNumbers(params) && areNumbers(results)
}

// appendStandIn appends a body that has a function interpreted, or else traps.
func (m *Module) appendStandIn(out []byte, function uint32, signature wasm.Signature) []byte {
	const noLocals = 0
	params, results, ok := typesOf(signature)
	if !ok || m.Shared == nil {
		return append(out, noLocals, wabin.OpcodeUnreachable, wabin.OpcodeEnd)
	}
	out = appendSigned(append(out, noLocals, wabin.OpcodeI32Const), int64(function))
	for i, t := range params {
		out = append(append(out, wabin.OpcodeLocalGet, byte(i)), conversions[t].toBits...)
	}
	for range InterpretedParams - len(params) {
		out = append(out, wabin.OpcodeI64Const, 0)
	}
	out = appendIndex(append(out, wabin.OpcodeCall), m.ImportedFunctions+3)
	if len(results) == 0 {
		return append(out, wabin.OpcodeDrop, wabin.OpcodeEnd)
	}
	return append(append(out, conversions[results[0]].fromBits...), wabin.OpcodeEnd)
}
