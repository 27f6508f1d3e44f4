//go:build !unix || aix || solaris

package launcher

// Without file locks, only a recent use keeps an installation from being trimmed.

func holdOpen(string) {}

func unlessHeld(_ string, change func()) { change() }
