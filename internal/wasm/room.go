package wasm

import (
	"fmt"

	"github.com/dustin/go-humanize"

	"github.com/sandboxscan/sandboxscan/internal/base/memcap"
)

// The most memory, in bytes, that analysing and interpreting a module takes for each byte
// of its sections, and for each type, function, global and segment.
const (
	roomPerByte  = 32
	roomPerEntry = 500
)

// checkRoom refuses a module that would run us out of memory. Custom sections cost only their size.
func (m *Module) checkRoom(bytes int) error {
	entries := int(m.Types+m.Functions+m.Globals) + len(m.Data) + len(m.Elements)
	if needed := roomPerByte*uint64(bytes) + roomPerEntry*uint64(entries); needed > memcap.Heap() {
		return Unsupported(
			fmt.Sprintf("the module may take over %s of memory to examine, which is all that there is room for", humanize.IBytes(memcap.Heap())),
			"raise the memory cap, or use a larger machine")
	}
	return nil
}
