package meter

import (
	"bytes"
	"encoding/gob"
)

// Encode returns bytes that [Decode] can read, but only in the same build of sandboxscan.
func (m *Module) Encode() []byte {
	// Binary follows the rest as it is, so that Decode need not copy it.
	rest := *m
	rest.Binary = nil
	var out bytes.Buffer
	_ = gob.NewEncoder(&out).Encode(rest) // it fails only for a type that it cannot encode
	return append(out.Bytes(), m.Binary...)
}

// Decode returns nil if the bytes are missing or cannot be decoded. Otherwise it trusts them.
func Decode(encoded []byte) *Module {
	m, unread := new(Module), bytes.NewBuffer(encoded)
	if err := gob.NewDecoder(unread).Decode(m); err != nil {
		return nil
	}
	m.Binary = unread.Bytes()
	return m
}
