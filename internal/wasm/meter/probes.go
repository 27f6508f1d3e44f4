package meter

import (
	"math/bits"
	"slices"

	wabin "github.com/tetratelabs/wabin/wasm"

	"github.com/sandboxscan/sandboxscan"
	"github.com/sandboxscan/sandboxscan/internal/wasm"
	"github.com/sandboxscan/sandboxscan/internal/wasm/symbols"
)

// Probing says whether a module is to record its coverage, which slows its own code.
type Probing string

// The kinds of probing.
const (
	WithCoverage    Probing = "with coverage"
	WithoutCoverage Probing = "without coverage"
)

// A probe fills its entry of a table as its stretch is entered. The tool could
// overwrite its memory, and wazero reloads every mutable global after every call.
const probesPerRead = 64

func (r *rewriter) probeTable() uint32 { return uint32(len(r.module.Tables)) }

// probeValue is a constant global that holds a reference to fill entries with.
func (r *rewriter) probeValue() uint32 { return r.scratch + 1 }

// firstProbe comes after an entry for each function, which is filled as that is entered.
func firstProbe(functions int) int {
	return (functions + probesPerRead - 1) / probesPerRead * probesPerRead
}

// probe probes each stretch of own code, all of which runs if its start does.
// That of a loop starts before it, and so is not probed at every turn.
func (r *rewriter) probe(in wasm.Instruction) {
	if !r.probed {
		return
	}
	if !r.inStretch && (!isFree(in.Op) || in.Op == wasm.OpLoop) {
		r.body, r.inStretch = r.setEntry(r.body, firstProbe(len(r.module.Bodies))+len(r.probes)), true
	}
	if r.inStretch && movesControl(in.Op) {
		r.probes, r.stretch.Start, r.inStretch = append(r.probes, r.stretch), r.stretch.End, false
	}
}

func (r *rewriter) setEntry(code []byte, entry int) []byte {
	code = appendPositive(append(code, wabin.OpcodeI32Const), int64(entry))
	code = appendIndex(append(code, wabin.OpcodeGlobalGet), r.probeValue())
	return appendIndex(append(code, wabin.OpcodeTableSet), r.probeTable())
}

func (r *rewriter) probeTableEntry() []byte {
	const noMaximum = 0
	return appendIndex([]byte{wabin.ValueTypeFuncref, noMaximum}, uint32(firstProbe(len(r.module.Bodies))+len(r.probes)+probesPerRead))
}

// probeReader returns the body of the function that Module.ReadProbes names.
func (r *rewriter) probeReader() []byte {
	const first, n, set, noResult = 0, 1, 2, 0x40
	return slices.Concat(
		[]byte{2, 1, wabin.ValueTypeI32, 1, wabin.ValueTypeI64},
		appendPositive([]byte{wabin.OpcodeI32Const}, probesPerRead), []byte{wabin.OpcodeLocalSet, n},
		[]byte{wabin.OpcodeLoop, noResult},
		// set = set<<1 | table[first + --n] != null
		[]byte{wabin.OpcodeLocalGet, set, wabin.OpcodeI64Const, 1, wabin.OpcodeI64Shl, wabin.OpcodeLocalGet, first},
		[]byte{wabin.OpcodeLocalGet, n, wabin.OpcodeI32Const, 1, wabin.OpcodeI32Sub, wabin.OpcodeLocalTee, n, wabin.OpcodeI32Add},
		instruction(wabin.OpcodeTableGet, r.probeTable()),
		[]byte{wabin.OpcodeRefIsNull, wabin.OpcodeI32Eqz, wabin.OpcodeI64ExtendI32U, wabin.OpcodeI64Or, wabin.OpcodeLocalSet, set},
		[]byte{wabin.OpcodeLocalGet, n, wabin.OpcodeBrIf, 0, wabin.OpcodeEnd},
		[]byte{wabin.OpcodeLocalGet, set, wabin.OpcodeEnd},
	)
}

// reportLookUp returns the call to LookUp, if a function is the one that needs it.
// A tool fetches its whole environment at once, so the host cannot otherwise see which names it wants.
func (r *rewriter) reportLookUp(function uint32, names *symbols.Table) (code []byte) {
	const takesAndGivesI32 = "\x01\x7f\x01\x7f"
	switch globals := r.module.GlobalTypes; {
	case r.module.SignatureOf(function).Text != takesAndGivesI32:
		return nil
	case names.Go == nil && names.Names[function] == "getenv":
		code = append(code, wabin.OpcodeLocalGet, 0, wabin.OpcodeI32Const, 0)
	case names.Go != nil && names.Names[function] == "syscall.Getenv" && len(globals) > 0 && globals[0] == wabin.ValueTypeI32:
		code = append(code, wabin.OpcodeGlobalGet, 0, wabin.OpcodeI32Const, 1)
	default:
		return nil
	}
	return appendIndex(append(code, wabin.OpcodeCall), r.module.ImportedFunctions+2)
}

// Coverage reads the probes after a run, given a way to call ReadProbes.
func (m *Module) Coverage(read func(first int) uint64) *sandboxscan.Coverage {
	coverage := &sandboxscan.Coverage{Bytes: m.probedBytes, Ran: []sandboxscan.Span{}}
	for first := 0; first < len(m.probes); first += probesPerRead {
		for set := read(firstProbe(len(m.bodies)) + first); set != 0; set &= set - 1 {
			stretch, last := m.probes[first+bits.TrailingZeros64(set)], len(coverage.Ran)-1
			if last >= 0 && coverage.Ran[last].Last+1 == stretch.Start {
				coverage.Ran[last].Last = stretch.End - 1
			} else {
				coverage.Ran = append(coverage.Ran, sandboxscan.Span{First: stretch.Start, Last: stretch.End - 1})
			}
		}
	}
	return coverage
}
