package wasm

import (
	"encoding/binary"

	wabinary "github.com/tetratelabs/wabin/binary"
	wabin "github.com/tetratelabs/wabin/wasm"
)

// Decode has wabin decode the given sections. Asking only for those needed
// saves time, and keeps wabin from features that it does not know.
func (m *Module) Decode(ids ...wabin.SectionID) (*wabin.Module, error) {
	file := []byte(Header)
	for _, id := range ids {
		if section, ok := m.Sections[id]; ok {
			file = AppendSection(file, id, m.Bytes(section.Span))
		}
	}
	decoded, err := wabinary.DecodeModule(file, wabin.CoreFeaturesV2)
	if err != nil {
		return nil, Malformed(err.Error())
	}
	return decoded, nil
}

// AppendSection appends a section's id, size and payload to a file.
func AppendSection(file []byte, id wabin.SectionID, payload []byte) []byte {
	file = binary.AppendUvarint(append(file, id), uint64(len(payload)))
	return append(file, payload...)
}
