//go:build !linux

package probe

// No jail starts here, so there is never an inbox.

func readNow(uintptr, []byte) []byte { return nil }

func widen(uintptr) {}
