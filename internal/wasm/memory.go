package wasm

import (
	"bytes"
	"cmp"
	"encoding/binary"
	"slices"
	"sort"
)

// An InitialMemory is the data of a module, laid out as it is when a run starts. What no segment fills is zero.
type InitialMemory struct {
	// Regions are in order, and do not touch.
	Regions []Region
	// Passive segments have no address, so each starts at zero.
	Passive []Region
}

// A Region is a stretch of memory.
type Region struct {
	Start uint64
	Data  []byte
}

// End returns the address after the region's last byte.
func (r Region) End() uint64 { return r.Start + uint64(len(r.Data)) }

// InitialMemory places the data segments as the runtime would. Go's linker leaves out
// runs of zeros, so nearby segments are joined into one region. The zeros that this
// adds are limited to a few times the size of the file.
func (m *Module) InitialMemory() *InitialMemory {
	const widestGap = 1 << 20
	memory := &InitialMemory{}
	var placed []Region
	for _, segment := range m.Data {
		r := Region{uint64(segment.Offset), m.Bytes(segment.Span)}
		if segment.Fixed {
			placed = append(placed, r)
		} else {
			memory.Passive = append(memory.Passive, r)
		}
	}
	var starts, ends []uint64
	spare := uint64(widestGap + 2*len(m.File))
	for _, r := range slices.SortedFunc(slices.Values(placed), func(a, b Region) int { return cmp.Compare(a.Start, b.Start) }) {
		if last := len(ends) - 1; last >= 0 && r.Start <= ends[last]+min(spare, widestGap) {
			spare -= r.Start - min(r.Start, ends[last])
			ends[last] = max(ends[last], r.End())
		} else {
			starts, ends = append(starts, r.Start), append(ends, r.End())
		}
	}
	for i, start := range starts {
		memory.Regions = append(memory.Regions, Region{start, make([]byte, ends[i]-start)})
	}
	for _, r := range placed { // in the file's order, since a later segment overwrites
		copy(memory.From(r.Start), r.Data)
	}
	return memory
}

// From returns the bytes from an address to the end of its region, if it is in one.
func (memory *InitialMemory) From(address uint64) []byte {
	i := sort.Search(len(memory.Regions), func(i int) bool { return memory.Regions[i].End() > address })
	if i == len(memory.Regions) || address < memory.Regions[i].Start {
		return nil
	}
	return memory.Regions[i].Data[address-memory.Regions[i].Start:]
}

// Bytes returns up to size bytes from an address.
func (memory *InitialMemory) Bytes(address, size uint64) []byte {
	data := memory.From(address)
	return data[:min(size, uint64(len(data)))]
}

// Uint returns the little-endian number of up to eight bytes at an address.
func (memory *InitialMemory) Uint(address uint64, width int) uint64 {
	var word [8]byte
	copy(word[:width], memory.From(address))
	return binary.LittleEndian.Uint64(word[:])
}

// Find returns the first address that holds some bytes.
func (memory *InitialMemory) Find(sought []byte) (address uint64, found bool) {
	for _, r := range memory.Regions {
		if at := bytes.Index(r.Data, sought); at >= 0 {
			return r.Start + uint64(at), true
		}
	}
	return 0, false
}

// Bounds returns the lowest address that has data, and the one after the highest.
func (memory *InitialMemory) Bounds() (start, end uint64) {
	if len(memory.Regions) == 0 {
		return 0, 0
	}
	return memory.Regions[0].Start, memory.Regions[len(memory.Regions)-1].End()
}
