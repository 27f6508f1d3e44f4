package wasm

import (
	"encoding/binary"

	wabinary "github.com/tetratelabs/wabin/binary"
	wabin "github.com/tetratelabs/wabin/wasm"
)

// Decode has wabin decode the given sections. Asking only for those needed
// saves time, and keeps wabin from features that it does not know.
func (m *Module) Decode(ids ...wabin.SectionID) (*wabin.Module, error) {
	decoded, err := wabinary.DecodeModule(m.Extract(ids...), wabin.CoreFeaturesV2)
	if err != nil {
		return nil, Malformed(err.Error())
	}
	return decoded, nil
}

// Extract returns a file that has only the given sections.
func (m *Module) Extract(ids ...wabin.SectionID) []byte {
	file := []byte(Header)
	for _, id := range ids {
		if section, ok := m.Sections[id]; ok {
			file = AppendSection(file, id, m.Bytes(section.Span))
		}
	}
	return file
}

// AppendSection appends a section's id, size and payload to a file.
func AppendSection(file []byte, id wabin.SectionID, payload []byte) []byte {
	file = binary.AppendUvarint(append(file, id), uint64(len(payload)))
	return append(file, payload...)
}
