package meter

import (
	"slices"

	wabin "github.com/tetratelabs/wabin/wasm"
)

// entries are the places to which a function's dispatch is expected to go. They are a
// small part of its places, and to test for each is quicker than to jump through a table.
type entries struct {
	Local uint32
	// Likely are the first place and those that loops go back to. Rare are where a goroutine may go on.
	Likely, Rare []uint32
}

// entries returns none for a function with so many that to test for each would be slow.
func (d *dispatch) entries() entries {
	const mostJumpedTo, mostResumedAt = 64, 1024
	if d == nil {
		return entries{}
	}
	likely := append([]uint32{0}, d.jumpedBackTo...)
	slices.Sort(likely)
	likely = slices.Compact(likely)
	if len(likely) > mostJumpedTo || len(d.resumedAt) > mostResumedAt {
		return entries{}
	}
	rare := slices.DeleteFunc(slices.Compact(d.resumedAt), func(place uint32) bool { return slices.Contains(likely, place) })
	return entries{d.local, likely, rare}
}

// appendTests appends a branch to each of some places, for when the br_table would go there.
func (e entries) appendTests(out []byte, places, table []uint32) []byte {
	for _, place := range places {
		first, isInTable := slices.BinarySearch(table, place)
		end, _ := slices.BinarySearch(table, place+1)
		if !isInTable {
			continue
		}
		out = appendIndex(append(out, wabin.OpcodeLocalGet), e.Local)
		if first > 0 {
			out = append(appendSigned(append(out, wabin.OpcodeI32Const), int64(first)), wabin.OpcodeI32Sub)
		}
		out = append(appendSigned(append(out, wabin.OpcodeI32Const), int64(end-first)), wabin.OpcodeI32LtU)
		out = appendIndex(append(out, wabin.OpcodeBrIf), place)
	}
	return out
}
