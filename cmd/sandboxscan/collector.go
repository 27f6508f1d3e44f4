package main

import (
	"os"
	"runtime/debug"

	"github.com/sandboxscan/sandboxscan"
	_ "github.com/sandboxscan/sandboxscan/internal/base/earlygc"
	"github.com/sandboxscan/sandboxscan/internal/base/memcap"
)

// tuneCollector lets garbage grow to three times a small heap, since preparing a module makes much of it.
// The world's files stay to the end, so the more there are, the smaller a share of the heap it may be.
func tuneCollector(files []sandboxscan.File) {
	const (
		mostPercent, leastPercent = 300, 12
		smallHeap                 = 8 << 20
		// Each file is held as given, as a look-alike and as a twin, with what we know of it.
		copies, perFile = 4, 1 << 10
	)
	if os.Getenv("GOGC") != "" || os.Getenv("GOMEMLIMIT") != "" {
		return
	}
	var held uint64
	for _, f := range files {
		held += copies*uint64(len(f.Content)) + perFile
	}
	debug.SetGCPercent(max(leastPercent, int(mostPercent*smallHeap/(smallHeap+held))))
	// A heap that is over the limit is collected without pause, so the files get some of the room that is spare.
	debug.SetMemoryLimit(int64(min(1<<30+held, memcap.Heap()+min(held, memcap.Heap()/4))))
}
