package meter

import (
	wabin "github.com/tetratelabs/wabin/wasm"

	"github.com/sandboxscan/sandboxscan/internal/wasm"
)

// mergedData returns a data section that fills memory with the same bytes from a few large
// segments. Go makes tens of thousands, and wazero works out the place of each in every
// run. It returns nil if there are few, or if the code may refer to a segment by its number.
func mergedData(m *wasm.Module, memory *wasm.InitialMemory) []byte {
	const worthwhile = 64
	_, named := m.Sections[wabin.SectionIDDataCount]
	if named || len(m.Data) < worthwhile || len(memory.Passive) > 0 {
		return nil
	}
	section := appendIndex(nil, uint32(len(memory.Regions)))
	for _, r := range memory.Regions {
		section = appendSigned(append(section, 0, wabin.OpcodeI32Const), int64(int32(r.Start)))
		section = append(appendIndex(append(section, wabin.OpcodeEnd), uint32(len(r.Data))), r.Data...)
	}
	return section
}
