package meter

import (
	"math/bits"
	"slices"

	wabin "github.com/tetratelabs/wabin/wasm"

	"github.com/sandboxscan/sandboxscan"
	"github.com/sandboxscan/sandboxscan/internal/wasm"
)

// Probing says whether a module is to record its coverage, which slows its own code.
type Probing string

// The kinds of probing.
const (
	WithCoverage    Probing = "with coverage"
	WithoutCoverage Probing = "without coverage"
)

// probesPerRead is how many entries ReadProbes returns at once, as the bits of an i64.
const probesPerRead = 64

// probeTable is the table in which probes set their entries. Memory would not do, since
// the tool could overwrite it. Nor would globals, since wazero reloads every mutable one
// after every call.
func (r *rewriter) probeTable() uint32 { return uint32(len(r.module.Tables)) }

// probeValue is a constant global that holds the reference which a probe stores. An entry
// that is still null has not been reached.
func (r *rewriter) probeValue() uint32 { return r.scratch + 1 }

// firstProbe returns the table entry of the first stretch. The entries before it are those
// of the functions.
func firstProbe(functions int) int {
	return (functions + probesPerRead - 1) / probesPerRead * probesPerRead
}

// probe is called before each instruction, and puts a probe at the start of each stretch
// of the tool's own code. A stretch ends at a branch or a label, so all of it runs if its
// start does. A loop's first stretch starts before the loop, so that its probe is not run
// on every turn.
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

// setEntry appends a probe.
func (r *rewriter) setEntry(code []byte, entry int) []byte {
	code = appendSigned(append(code, wabin.OpcodeI32Const), int64(entry))
	code = appendIndex(append(code, wabin.OpcodeGlobalGet), r.probeValue())
	return appendIndex(append(code, wabin.OpcodeTableSet), r.probeTable())
}

// probeTableEntry declares the table, with room for the last read to run past the last probe.
func (r *rewriter) probeTableEntry() []byte {
	const noMaximum = 0
	return appendIndex([]byte{wabin.ValueTypeFuncref, noMaximum}, uint32(firstProbe(len(r.module.Bodies))+len(r.probes)+probesPerRead))
}

// probeReader returns the body of the function that Module.ReadProbes names.
func (r *rewriter) probeReader() []byte {
	const first, n, set = 0, 1, 2 // its locals
	return slices.Concat(
		[]byte{2, 1, wabin.ValueTypeI32, 1, wabin.ValueTypeI64},
		appendSigned([]byte{wabin.OpcodeI32Const}, probesPerRead), []byte{wabin.OpcodeLocalSet, n},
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

// reportLookUp returns the call to LookUp that goes at the start of the library's getenv,
// and nil for any other function. A tool fetches its whole environment at once, so the
// host cannot otherwise see which names it wants.
func (r *rewriter) reportLookUp(function uint32) (code []byte) {
	const takesAndGivesI32 = "\x01\x7f\x01\x7f"
	switch globals, names := r.module.GlobalTypes, r.names; {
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
	coverage := &sandboxscan.Coverage{Bytes: m.ProbedBytes, Ran: []sandboxscan.Span{}}
	for first := 0; first < len(m.Probes); first += probesPerRead {
		for set := read(firstProbe(len(m.Bodies)) + first); set != 0; set &= set - 1 {
			stretch, last := m.Probes[first+bits.TrailingZeros64(set)], len(coverage.Ran)-1
			if last >= 0 && coverage.Ran[last].Last+1 == stretch.Start {
				coverage.Ran[last].Last = stretch.End - 1
			} else {
				coverage.Ran = append(coverage.Ran, sandboxscan.Span{First: stretch.Start, Last: stretch.End - 1})
			}
		}
	}
	return coverage
}
