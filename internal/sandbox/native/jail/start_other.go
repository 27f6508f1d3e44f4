//go:build !linux

package jail

import "runtime"

// Start refuses, on this system.
func Start(Spec) (*Process, error) {
	return nil, Unavailable{"that needs Linux, and this is " + runtime.GOOS, "scan it in a Linux virtual machine or in CI, or scan its saved tools/list here"}
}

// RunsAsStranger is false on this system, where no command runs.
func RunsAsStranger() bool { return false }

// HasInput is never asked on this system.
func HasInput(uintptr) bool { return true }
