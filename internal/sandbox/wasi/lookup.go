package wasi

import (
	"bytes"
	"slices"
)

const (
	mostLookUps = 256
	longestName = 128
)

// lookUp notes the name of a variable that the tool asks its library for. It
// never traps and costs no fuel, so the run is the same as without it.
// The address is that of a C string or, in Go, of the stack frame that holds the argument.
func (p *process) lookUp(address uint32, inGo bool) {
	at := func(address, size uint64) []byte {
		rest := p.memory.data[min(address, uint64(len(p.memory.data))):]
		return rest[:min(size, uint64(len(rest)))]
	}
	name, _, _ := bytes.Cut(at(uint64(address), longestName), []byte{0})
	if inGo {
		const returnAddress, stringHeader = 8, 16
		header := at(uint64(address)+returnAddress, stringHeader)
		if len(header) < stringHeader {
			return
		}
		name = at(le.Uint64(header), min(longestName, le.Uint64(header[8:])))
	}
	if len(name) > 0 && len(p.outcome.LookedUp) < mostLookUps && !slices.Contains(p.outcome.LookedUp, string(name)) {
		p.outcome.LookedUp = append(p.outcome.LookedUp, string(name))
	}
}
