// Package image lays out a module's data as it is in memory when a run starts.
package image

import (
	"cmp"
	"encoding/binary"
	"slices"
	"sort"

	"github.com/sandboxscan/sandboxscan/internal/wasm"
)

// An Image is a module's initial memory. What no segment fills is zero.
type Image struct {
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

// Of places segments as the runtime would. Go's linker leaves runs of zeros
// out, so gaps are filled in, but only up to a few times the size of the file.
func Of(m *wasm.Module) *Image {
	const widestGap = 1 << 20
	im := &Image{}
	var placed []Region
	for _, segment := range m.Data {
		if r := (Region{uint64(segment.Offset), m.Bytes(segment.Span)}); segment.Fixed {
			placed = append(placed, r)
		} else {
			im.Passive = append(im.Passive, r)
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
		im.Regions = append(im.Regions, Region{start, make([]byte, ends[i]-start)})
	}
	for _, r := range placed { // in the file's order, since a later segment overwrites
		copy(im.From(r.Start), r.Data)
	}
	return im
}

// From returns the bytes from an address to the end of its region, if it is in one.
func (im *Image) From(address uint64) []byte {
	i := sort.Search(len(im.Regions), func(i int) bool { return im.Regions[i].End() > address })
	if i == len(im.Regions) || address < im.Regions[i].Start {
		return nil
	}
	return im.Regions[i].Data[address-im.Regions[i].Start:]
}

// Bytes returns up to size bytes from an address.
func (im *Image) Bytes(address, size uint64) []byte {
	data := im.From(address)
	return data[:min(size, uint64(len(data)))]
}

// Uint returns the little-endian number of up to eight bytes at an address.
func (im *Image) Uint(address uint64, width int) uint64 {
	var word [8]byte
	copy(word[:width], im.From(address))
	return binary.LittleEndian.Uint64(word[:])
}

// Bounds returns the lowest address that has data, and the one after the highest.
func (im *Image) Bounds() (start, end uint64) {
	if len(im.Regions) == 0 {
		return 0, 0
	}
	return im.Regions[0].Start, im.Regions[len(im.Regions)-1].End()
}
