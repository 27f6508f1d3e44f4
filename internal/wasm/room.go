package wasm

import (
	"fmt"

	"github.com/dustin/go-humanize"

	"github.com/sandboxscan/sandboxscan/internal/base/memcap"
)

// What it takes, in bytes of memory, to analyse and interpret the densest of modules.
const (
	roomPerByte  = 32
	roomPerEntry = 500
)

// checkRoom refuses a module that would run us out of memory. Custom sections cost only their size.
func checkRoom(bytes, entries int) error {
	if needed := roomPerByte*uint64(bytes) + roomPerEntry*uint64(entries); needed > memcap.Heap() {
		return Unsupported(
			fmt.Sprintf("the module may take over %s of memory to examine, which is all that there is room for", humanize.IBytes(memcap.Heap())),
			"raise the memory cap, or use a larger machine")
	}
	return nil
}

// entries counts the declarations that take far more memory than their few bytes in the file.
func (m *Module) entries() int {
	return int(m.Types+m.Functions+m.Globals) + len(m.Data) + len(m.Elements)
}
