package twin

import (
	"cmp"
	"errors"

	"github.com/sandboxscan/sandboxscan"
	"github.com/sandboxscan/sandboxscan/internal/base/memcap"
	"github.com/sandboxscan/sandboxscan/internal/text/outputs"
	"github.com/sandboxscan/sandboxscan/internal/world/worlds"
)

// ErrTooMuchOutput ends a search that would have to keep too many large runs side by side.
var ErrTooMuchOutput = errors.New("its runs print too much for their twins to be compared; give it a smaller input, or use --detector decode")

// mostHeld is the bytes that one series of runs may keep, beside a world's files and their look-alikes.
func mostHeld(world sandboxscan.World) int {
	const least, most = 64 << 20, 512 << 20
	spare := int64(memcap.Heap()) - 2*int64(worlds.FileBytes(world))
	return int(min(most, max(least, spare/2), int64(memcap.Heap()/2)))
}

// limitMemory ends the search if a series of runs in a world keeps too many bytes.
func (t *Tester) limitMemory(world sandboxscan.World, bytes int) {
	if bytes > mostHeld(world) {
		*t.err = cmp.Or(*t.err, ErrTooMuchOutput)
	}
}

// sizeOf is about the memory that a run's trace takes.
func sizeOf(trace sandboxscan.Trace) int {
	const perEvent, perMessage = 400, 150
	size := outputs.Size(trace) + perEvent*len(trace.Events)
	if c := trace.Conversation; c != nil {
		size += len(trace.Stdout) // the exchanges hold a second copy
		for _, e := range c.Exchanges {
			size += len(e.Params) + perMessage*(1+len(e.Asides))
		}
	}
	return size
}
