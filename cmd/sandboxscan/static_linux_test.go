//go:build !android && !race && !asan && !msan

package main

import (
	"debug/elf"
	"testing"
)

// The test's own binary is linked as the command is.
func TestTheBinaryIsStatic(t *testing.T) {
	binary, err := elf.Open("/proc/self/exe")
	if err != nil {
		t.Fatal(err)
	}
	defer binary.Close()
	if libraries, _ := binary.ImportedLibraries(); len(libraries) > 0 || binary.Section(".interp") != nil {
		t.Errorf("it needs a dynamic loader, and %v", libraries)
	}
}
