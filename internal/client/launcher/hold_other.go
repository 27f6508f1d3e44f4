//go:build !unix || aix || solaris

package launcher

// Here only its age spares an installation that is in use.

func holdOpen(string) {}

func unlessHeld(_ string, change func()) { change() }
