// Package earlygc keeps the garbage collector from running while a program's packages are initialised,
// which would add a quarter to the time of that. A command imports it for this effect, and then tunes the collector itself.
package earlygc

import (
	"os"
	"runtime/debug"
)

// It needs so little that Go runs it before the packages that allocate much.
func init() {
	if os.Getenv("GOGC") == "" {
		debug.SetGCPercent(400) // so the first collection is at 16 MB
	}
}
