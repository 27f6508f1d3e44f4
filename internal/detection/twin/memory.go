package twin

import (
	"cmp"
	"errors"

	"github.com/sandboxscan/sandboxscan"
	"github.com/sandboxscan/sandboxscan/internal/base/memcap"
	"github.com/sandboxscan/sandboxscan/internal/text/outputs"
)

// ErrTooMuchOutput ends a search that would have to keep too many large runs side by side.
var ErrTooMuchOutput = errors.New("its runs print too much for their twins to be compared; give it a smaller input, or use --detector decode")

// mostHeld is the bytes that one series of runs may keep.
func mostHeld() int { return int(min(512<<20, memcap.Heap()/2)) }

// limitMemory ends the search if a series of runs keeps too many bytes.
func (t *Tester) limitMemory(bytes int) {
	if bytes > mostHeld() {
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
