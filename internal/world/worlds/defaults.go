package worlds

import (
	"cmp"
	"time"

	"github.com/sandboxscan/sandboxscan"
	"github.com/sandboxscan/sandboxscan/internal/base/memcap"
)

// DefaultStart is the time at which a run starts, unless its world gives one.
var DefaultStart = time.Date(2026, time.January, 15, 9, 30, 0, 0, time.UTC)

// WithDefaults fills in the limits that are zero.
func WithDefaults(l sandboxscan.Limits) sandboxscan.Limits {
	return sandboxscan.Limits{
		Fuel:      cmp.Or(l.Fuel, 10_000_000_000),
		Memory:    cmp.Or(l.Memory, min(512<<20, memcap.Tools())),
		FileSpace: cmp.Or(l.FileSpace, min(256<<20, memcap.Tools()/4)),
		Output:    cmp.Or(l.Output, 16<<20),
		Timeout:   cmp.Or(l.Timeout, 20*time.Second),
		Startup:   cmp.Or(l.Startup, 15*time.Second),
	}
}

// Calls returns the budget of calls for one run of a native server.
func Calls(s sandboxscan.Script) int { return cmp.Or(s.Calls, 72) }

// SetEffort gives a world the budget of calls that goes with an --effort, unless it has one.
func SetEffort(w *sandboxscan.World, effort string) {
	if effort == "thorough" {
		w.Script.Calls = cmp.Or(w.Script.Calls, 600)
	}
}
