// Package program reads a module's code once, from end to end, for its
// strings, its call graph and what its own code can reach.
//
// [Load] notes the calls and the constants in each function (sweep.go), finds what
// indirect calls can reach (graph.go), and works out where strings start and end
// (strings.go). It then credits each function with what is in the tables that it
// refers to (data.go), and decodes the strings that are stored encoded (encoded.go).
package program

import (
	"cmp"
	"context"
	"iter"
	"runtime"
	"slices"

	"github.com/sandboxscan/sandboxscan"
	"github.com/sandboxscan/sandboxscan/internal/base/crash"
	"github.com/sandboxscan/sandboxscan/internal/wasm"
	"github.com/sandboxscan/sandboxscan/internal/wasm/symbols"
)

// A Program is a module with what one pass over its code shows. A site is the offset of an
// instruction in the file. Detectors and goroutines share a program, so nothing may change
// it once it has been read.
type Program struct {
	*wasm.Module
	*symbols.Table
	// Image is the memory as it is when a run starts.
	Image *wasm.InitialMemory
	// Code is by function, and empty for an import.
	Code []Function
	// Strings are in the order of their addresses, and then of their sites.
	Strings []*String
	// Slots maps each index in the first table to the function there.
	Slots map[uint32]uint32

	dataStart, dataEnd uint64
	// starts are the addresses that code or data refers to, in order.
	starts   []uint64
	stringAt map[uint64]*String
	// blobs are bytes in the tool's own tables that may be encoded text.
	blobs []String
	// taken marks the functions that an indirect call can reach.
	taken []bool
}

// A Function lists what a function's code mentions: other functions, data and numbers.
type Function struct {
	Edges []Edge
	// Large are the constants that are too large to be addresses or lengths. It is empty outside the tool's own code.
	Large []Number

	refs   []dataRef
	inline []inlineBytes
}

// Addresses yields the constants in the function that could be addresses of data.
func (f *Function) Addresses() iter.Seq[uint32] {
	return func(yield func(uint32) bool) {
		for _, r := range f.refs {
			if !yield(r.address) {
				return
			}
		}
	}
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

// Analysis is the program of a tool, read once for all detectors.
var Analysis = &sandboxscan.Analysis[*Program]{
	Run: func(ctx context.Context, tool sandboxscan.Tool) (*Program, error) {
		m, err := wasm.Parsed.Of(ctx, tool)
		if err != nil {
			return nil, err
		}
		return read(m)
	},
}

// Load reads a module, which need not be one that the sandbox can run. Its
// errors are those of [wasm.Parse].
func Load(file []byte) (*Program, error) {
	return Analysis.Of(context.Background(), sandboxscan.Tool{Module: file})
}

func read(m *wasm.Module) (*Program, error) {
	p := &Program{Module: m, Image: m.InitialMemory(), Code: make([]Function, m.Functions)}
	p.Table = symbols.Read(m, p.Image)
	p.dataStart, p.dataEnd = p.Image.Bounds()
	if p.Go != nil {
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
				errs[f] = s.sweep(f)
				if errs[f] != nil {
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

// IsAddress reports whether a number lies among the module's data.
func (p *Program) IsAddress(n uint64) bool { return p.dataStart <= n && n < p.dataEnd }

// NextStart returns the first address after the given one that anything refers to.
func (p *Program) NextStart(address uint64) uint64 {
	if i, _ := slices.BinarySearch(p.starts, address+1); i < len(p.starts) {
		return p.starts[i]
	}
	return max(address, p.dataEnd)
}
