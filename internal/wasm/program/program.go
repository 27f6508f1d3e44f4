// Package program reads a module's code once, from end to end, for its
// strings, its call graph and what its own code can reach.
package program

import (
	"cmp"
	"runtime"
	"slices"

	"github.com/sandboxscan/sandboxscan/internal/base/crash"
	"github.com/sandboxscan/sandboxscan/internal/wasm"
	"github.com/sandboxscan/sandboxscan/internal/wasm/symbols"
)

// A Program is a module with what one pass over its code shows. A site is the
// offset of an instruction in the file.
type Program struct {
	*wasm.Module
	*symbols.Table
	Image *wasm.InitialMemory
	// Code is by function, and empty for an import.
	Code []Function
	// Strings are in the order of their addresses, and then of their sites.
	Strings []*String
	// Slots are the functions in the first table.
	Slots map[uint32]uint32

	dataStart, dataEnd uint64
	// starts are the addresses that code or data refers to, in order.
	starts   []uint64
	stringAt map[uint64]*String
	// blobs are bytes in the tool's own tables that are no text as they stand.
	blobs []String
	// taken marks the functions that an indirect call can reach.
	taken []bool
}

// A Function is what the code of one mentions.
type Function struct {
	Edges []Edge
	// Large, in the tool's own code, are the constants that are too large to be addresses or lengths.
	Large []Number

	refs   []dataRef
	inline []inlineBytes
}

// A Number is a constant in the code.
type Number struct {
	Site  int
	Value int64
}

// An Edge is a way from a function to another.
type Edge struct {
	Site int
	Kind EdgeKind
	// To is a function, or for an Indirect edge a type.
	To uint32
}

// An EdgeKind says how one function leads to another.
type EdgeKind uint8

const (
	// Direct is a call.
	Direct EdgeKind = iota
	// Address is the taking of a function's address, for a closure or a
	// method table, which some callee may then call.
	Address
	// Indirect is a call through a table.
	Indirect
)

// Load reads a module, which need not be one that the sandbox can run. Its
// errors are those of [wasm.Parse].
func Load(file []byte) (*Program, error) {
	m, err := wasm.Parse(file)
	if err != nil {
		return nil, err
	}
	return Read(m)
}

// Read is [Load] for a module that has been parsed.
func Read(m *wasm.Module) (*Program, error) {
	p := &Program{Module: m, Image: m.InitialMemory(), Code: make([]Function, m.Functions)}
	p.Table = symbols.Read(m, p.Image)
	if p.dataStart, p.dataEnd = p.Image.Bounds(); p.Go != nil {
		p.dataEnd = max(p.dataEnd, p.Go.End)
	}
	if err := p.sweepAll(); err != nil {
		return nil, err
	}
	p.readTables()
	p.findStrings()
	p.followData()
	p.decodeStrings()
	return p, nil
}

func (p *Program) sweepAll() error {
	var group crash.Group
	workers := uint32(runtime.GOMAXPROCS(0))
	errs := make([]error, p.Functions)
	for worker := range workers {
		group.Go(func() {
			s := &sweeper{Program: p}
			for f := p.ImportedFunctions + worker; f < p.Functions; f += workers {
				if errs[f] = s.sweep(f); errs[f] != nil {
					return
				}
			}
		})
	}
	group.Wait()
	return cmp.Or(errs...)
}

// Body returns the code of a function that is not imported.
func (p *Program) Body(function uint32) wasm.Body { return p.Bodies[function-p.ImportedFunctions] }

// FunctionOf returns the function that holds a site.
func (p *Program) FunctionOf(site int) uint32 {
	i, _ := slices.BinarySearchFunc(p.Bodies, site, func(b wasm.Body, site int) int { return b.Code.End - 1 - site })
	return p.ImportedFunctions + uint32(i)
}

// Word returns the size of a pointer in the module's data.
func (p *Program) Word() int {
	if p.Go != nil {
		return symbols.Word
	}
	return 4
}

// IsAddress reports whether a number lies among the module's data.
func (p *Program) IsAddress(n uint64) bool { return p.dataStart <= n && n < p.dataEnd }

// NextStart returns the first address after the given one that anything refers to.
func (p *Program) NextStart(address uint64) uint64 {
	if i, _ := slices.BinarySearch(p.starts, address+1); i < len(p.starts) {
		return p.starts[i]
	}
	return max(address, p.dataEnd)
}
