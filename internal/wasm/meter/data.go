package meter

import (
	"github.com/tetratelabs/wabin/leb128"
	wabin "github.com/tetratelabs/wabin/wasm"

	"github.com/sandboxscan/sandboxscan/internal/wasm"
)

// mergedData returns a data section that fills memory alike from a few
// segments. Go makes tens of thousands, and wazero evaluates the place of each
// in every run. It returns nil if code could tell, by naming a segment.
func mergedData(m *wasm.Module, memory *wasm.InitialMemory) []byte {
	const worthwhile = 64
	_, named := m.Sections[wabin.SectionIDDataCount]
	if named || len(m.Data) < worthwhile || len(memory.Passive) > 0 {
		return nil
	}
	section := appendIndex(nil, uint32(len(memory.Regions)))
	for _, r := range memory.Regions {
		section = append(append(section, 0, wabin.OpcodeI32Const), leb128.EncodeInt32(int32(r.Start))...)
		section = append(appendIndex(append(section, wabin.OpcodeEnd), uint32(len(r.Data))), r.Data...)
	}
	return section
}
