package meter_test

import (
	"slices"

	wabin "github.com/tetratelabs/wabin/wasm"
	"pgregory.net/rapid"

	"github.com/sandboxscan/sandboxscan/internal/testing/wasmtest"
)

// A program is a random module that always ends. Each function takes and
// returns an i32, and calls only those before it. Function 0 is imported.
type program [][]step

// A step is an instruction and the fuel that the documentation gives for it.
type step struct {
	code []byte
	cost int32
}

const (
	variables = 3 // locals; the next maxDepth count the turns of loops
	maxDepth  = 3
	// These locals hold the place to jump to, the jumps back so far, and an address.
	placeLocal, jumpsLocal, pointerLocal = variables + maxDepth, variables + maxDepth + 1, variables + maxDepth + 2
	stateGlobal                          = 0
	countGlobal                          = 1
)

type generator struct {
	t        *rapid.T
	function int // index of the one being made
	steps    []step
}

func drawProgram(t *rapid.T) (p program) {
	for i := range rapid.IntRange(1, 4).Draw(t, "functions") {
		g := &generator{t: t, function: i + 1}
		if g.below(3) == 0 {
			g.places()
		}
		g.statements(0, 0)
		g.expression(0)
		p = append(p, g.steps)
	}
	return p
}

func (g *generator) below(n int) int { return rapid.IntRange(0, n-1).Draw(g.t, "choice") }

func (g *generator) emit(code ...byte) { g.steps = append(g.steps, step{code, 1}) }

func (g *generator) free(code ...byte) { g.steps = append(g.steps, step{code, 0}) }

func (g *generator) constant(n int) { g.emit(wasmtest.I32(int32(n))...) }

// statements may branch to any of the innermost blocks, which are no loops.
func (g *generator) statements(depth, blocks int) {
	for range g.below(5) {
		if depth < maxDepth && g.below(2) == 0 {
			g.compound(depth, blocks)
		} else {
			g.simple(blocks)
		}
	}
}

func (g *generator) simple(blocks int) {
	switch choice := g.below(11); {
	case choice >= 9:
		g.nearbyAccesses()
	case choice == 0:
		g.expression(0)
		g.emit(wabin.OpcodeGlobalSet, stateGlobal)
	case choice == 1:
		g.constant(g.below(200))
		g.expression(0)
		g.emit(wabin.OpcodeI32Store, 0, 0)
	case choice == 2:
		length := g.below(100)
		g.constant(g.below(200))
		g.expression(0)
		g.constant(length)
		g.steps = append(g.steps, step{[]byte{wabin.OpcodeMiscPrefix, wabin.OpcodeMiscMemoryFill, 0}, 1 + int32(length/8)})
	case choice == 3 && blocks > 0:
		g.expression(0)
		g.emit(wabin.OpcodeBrIf, byte(g.below(blocks)))
	case choice == 4 && blocks > 0:
		g.expression(0)
		g.emit(wabin.OpcodeBrTable, 2, byte(g.below(blocks)), byte(g.below(blocks)), byte(g.below(blocks)))
	case choice == 5 && blocks > 0:
		g.expression(0)
		g.emit(wabin.OpcodeReturn)
	case choice == 6 && blocks > 0:
		g.emit(wabin.OpcodeBr, byte(g.below(blocks)))
	default:
		g.expression(0)
		g.emit(wabin.OpcodeLocalSet, byte(g.below(variables)))
	}
}

func (g *generator) compound(depth, blocks int) {
	switch counter := byte(variables + depth); g.below(3) {
	case 0:
		g.free(wabin.OpcodeBlock, wasmtest.NoResult)
		g.statements(depth+1, blocks+1)
	case 1:
		g.expression(0)
		g.emit(wabin.OpcodeIf, wasmtest.NoResult)
		g.statements(depth+1, blocks+1)
		if g.below(2) == 0 {
			g.free(wabin.OpcodeElse)
			g.statements(depth+1, blocks+1)
		}
	default:
		g.constant(1 + g.below(3))
		g.emit(wabin.OpcodeLocalSet, counter)
		g.free(wabin.OpcodeLoop, wasmtest.NoResult)
		g.statements(depth+1, 0)
		g.emit(wabin.OpcodeLocalGet, counter)
		g.constant(1)
		g.emit(wabin.OpcodeI32Sub)
		g.emit(wabin.OpcodeLocalTee, counter)
		g.repeatIfNotZero()
	}
	g.free(wabin.OpcodeEnd)
}

func (g *generator) expression(depth int) {
	operators := []byte{wabin.OpcodeI32Add, wabin.OpcodeI32Mul, wabin.OpcodeI32Xor, wabin.OpcodeI32LtU, wabin.OpcodeI32Rotl, wabin.OpcodeI32RemU}
	switch choice := g.below(10); {
	case choice == 0:
		g.emit(wabin.OpcodeGlobalGet, stateGlobal)
	case choice == 1:
		g.emit(wabin.OpcodeLocalGet, byte(g.below(variables)))
	case choice == 2 || depth == maxDepth:
		g.constant(1 + g.below(1000))
	case choice == 3:
		g.constant(g.below(200))
		g.emit(wabin.OpcodeI32Load, 0, 0)
	case choice == 4:
		g.expression(depth + 1)
		g.emit(wabin.OpcodeCall, byte(g.below(g.function)))
	case choice == 5:
		g.expression(depth + 1)
		g.constant(g.below(g.function))
		g.emit(wabin.OpcodeCallIndirect, 0, 0)
	case choice == 9:
		g.comparison(depth)
	case choice == 6:
		g.emit(wabin.OpcodeRefFunc, byte(g.below(g.function)))
		g.constant(g.below(4))
		g.emit(wabin.OpcodeMiscPrefix, wabin.OpcodeMiscTableGrow, 0)
	default:
		g.expression(depth + 1)
		g.expression(depth + 1)
		g.emit(operators[g.below(len(operators))])
	}
}

// encode returns the module. A counting one adds each step's cost to a global
// as it goes, which is slow and plainly right.
func (p program) encode(counting bool) []byte {
	const i32 = wabin.ValueTypeI32
	variable := &wabin.Global{Type: &wabin.GlobalType{ValType: i32, Mutable: true}, Init: wasmtest.Constant(0)}
	tableSize := uint32(len(p) + 1)
	m := &wabin.Module{
		TypeSection:    []*wabin.FunctionType{{Params: []byte{i32}, Results: []byte{i32}}},
		ImportSection:  []*wabin.Import{{Module: "host", Name: "double"}},
		TableSection:   []*wabin.Table{{Min: tableSize, Max: new(tableSize + 8), Type: wabin.RefTypeFuncref}},
		MemorySection:  &wabin.Memory{Min: 1},
		GlobalSection:  []*wabin.Global{variable, variable},
		ElementSection: []*wabin.ElementSegment{{OffsetExpr: wasmtest.Constant(0)}},
		ExportSection: []*wabin.Export{
			{Name: "main", Type: wabin.ExternTypeFunc, Index: uint32(len(p))},
			{Name: "state", Type: wabin.ExternTypeGlobal, Index: stateGlobal},
			{Name: "count", Type: wabin.ExternTypeGlobal, Index: countGlobal},
			{Name: "sandboxscan.tank", Type: wabin.ExternTypeGlobal, Index: stateGlobal},
		},
	}
	for i := range tableSize {
		m.ElementSection[0].Init = append(m.ElementSection[0].Init, &i)
	}
	for _, steps := range p {
		var body []byte
		for _, s := range steps {
			if counting && s.cost > 0 {
				body = slices.Concat(body, []byte{wabin.OpcodeGlobalGet, countGlobal}, wasmtest.I32(s.cost), []byte{wabin.OpcodeI32Add, wabin.OpcodeGlobalSet, countGlobal})
			}
			body = append(body, s.code...)
		}
		m.FunctionSection = append(m.FunctionSection, 0)
		m.CodeSection = append(m.CodeSection, &wabin.Code{LocalTypes: slices.Repeat([]byte{i32}, pointerLocal), Body: append(body, wabin.OpcodeEnd)})
	}
	return wasmtest.Encode(m)
}
