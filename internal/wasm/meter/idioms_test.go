package meter_test

import (
	wabin "github.com/tetratelabs/wabin/wasm"
	"pgregory.net/rapid"

	"github.com/sandboxscan/sandboxscan/internal/testing/wasmtest"
)

// These make the kinds of code that the meter treats in a way of their own.

func (g *generator) repeatIfNotZero() {
	if g.below(3) > 0 {
		g.emit(wabin.OpcodeBrIf, 0)
		return
	}
	const top = variables - 1
	g.emit(wabin.OpcodeLocalSet, top)
	g.free(wabin.OpcodeBlock, wasmtest.NoResult)
	g.emit(wabin.OpcodeLocalGet, top)
	g.emit(wabin.OpcodeBrTable, 1, 0, 1)
	g.free(wabin.OpcodeEnd)
}

// comparison is of two integers of either width, and may be negated.
func (g *generator) comparison(depth int) {
	const kinds = wabin.OpcodeI32GeU - wabin.OpcodeI32Eqz + 1
	first := []byte{wabin.OpcodeI32Eqz, wabin.OpcodeI64Eqz}[g.below(2)]
	kind := byte(g.below(int(kinds)))
	for range min(2, 1+kind) {
		if g.below(2) == 0 {
			g.constant(g.below(3) - 1) // so that some are equal, and some differ in sign
		} else {
			g.expression(depth + 1)
		}
		if first == wabin.OpcodeI64Eqz {
			g.emit(wabin.OpcodeI64ExtendI32S)
		}
	}
	g.emit(first + kind)
	for range g.below(4) {
		g.emit(wabin.OpcodeI32Eqz)
	}
}

// places are as Go writes a function, with jumps between them through a br_table.
func (g *generator) places() {
	count := 2 + g.below(4)
	g.free(wabin.OpcodeLoop, wasmtest.NoResult)
	var table []byte
	for place := range count {
		g.free(wabin.OpcodeBlock, wasmtest.NoResult)
		for range 1 + g.below(2) {
			table = append(table, byte(place))
		}
	}
	g.emit(wabin.OpcodeLocalGet, placeLocal)
	g.emit(append([]byte{wabin.OpcodeBrTable, byte(len(table) - 1)}, table...)...)
	for place := range count {
		g.free(wabin.OpcodeEnd)
		g.statements(1, 0)
		if g.below(4) > 0 {
			g.jump(g.below(len(table)), byte(count-1-place))
		}
	}
	g.free(wabin.OpcodeEnd)
}

// jump goes to a place through the loop at some depth, but only the first few times.
func (g *generator) jump(to int, loop byte) {
	g.emit(wabin.OpcodeLocalGet, jumpsLocal)
	g.constant(1)
	g.emit(wabin.OpcodeI32Add)
	g.emit(wabin.OpcodeLocalTee, jumpsLocal)
	g.constant(1 + g.below(8))
	g.emit(wabin.OpcodeI32LtU)
	g.emit(wabin.OpcodeIf, wasmtest.NoResult)
	g.constant(to)
	if g.below(20) == 19 { // which hides where it goes
		g.emit(wabin.OpcodeNop)
	}
	g.emit(wabin.OpcodeLocalSet, placeLocal)
	g.emit(wabin.OpcodeBr, loop+1)
	g.free(wabin.OpcodeEnd)
}

// nearbyAccesses copy between addresses that differ by constants. Some wrap around, or pass the memory's end.
func (g *generator) nearbyAccesses() {
	const memoryEnd = 1 << 16
	g.constant(rapid.SampledFrom([]int{100, 120, 140, 160, 180, 200, 4, -4, memoryEnd - 16}).Draw(g.t, "pointer"))
	if g.below(2) == 0 { // which hides its value
		g.constant(0)
		g.emit(wabin.OpcodeI32Xor)
	}
	g.emit(wabin.OpcodeLocalSet, pointerLocal)
	for range 1 + g.below(3) {
		g.address()
		g.address()
		g.emit([]byte{wabin.OpcodeI32Load, wabin.OpcodeI32Load8U, wabin.OpcodeI32Load16S}[g.below(3)], 0, byte(g.below(12)))
		g.emit(wabin.OpcodeLocalGet, byte(g.below(variables)))
		g.emit([]byte{wabin.OpcodeI32Add, wabin.OpcodeI32Sub, wabin.OpcodeI32Xor, wabin.OpcodeI32DivU}[g.below(4)])
		g.emit([]byte{wabin.OpcodeI32Store, wabin.OpcodeI32Store8}[g.below(2)], 0, byte(g.below(12)))
	}
}

func (g *generator) address() {
	g.emit(wabin.OpcodeLocalGet, pointerLocal)
	switch distance := g.below(24) - 8; g.below(5) {
	case 0:
		g.emit(wabin.OpcodeI64ExtendI32U)
		g.emit(wabin.OpcodeI64Const, byte(distance)&0x7f)
		g.emit([]byte{wabin.OpcodeI64Add, wabin.OpcodeI64Sub}[g.below(2)])
		g.emit(wabin.OpcodeI32WrapI64)
	case 1:
		g.constant(distance)
		g.emit(wabin.OpcodeI32Sub)
		g.emit(wabin.OpcodeLocalTee, pointerLocal)
	case 2:
		g.emit(wabin.OpcodeLocalGet, 0)
		g.emit(wabin.OpcodeGlobalSet, stateGlobal)
		fallthrough
	case 3:
		g.constant(distance)
		g.emit(wabin.OpcodeI32Add)
	}
}
