// Package jailtest is for tests that need the native sandbox. It is apart from
// wasmtest, which the sandboxes' own tests import.
package jailtest

import (
	"context"
	"strings"
	"sync"
	"testing"

	"github.com/sandboxscan/sandboxscan/internal/report/doctor"
	"github.com/sandboxscan/sandboxscan/internal/testing/wasmtest"
)

var isolation = sync.OnceValues(func() (string, error) { return doctor.Isolation(context.Background()) })

// Need skips a test where there is no native sandbox.
func Need(t testing.TB) {
	t.Helper()
	if _, err := isolation(); err != nil {
		wasmtest.Lacks(t, "needs the native sandbox: "+err.Error())
	}
}

// NeedOverlay skips a test where the sandbox has no layer to write on, and so no Unix sockets.
func NeedOverlay(t testing.TB) {
	t.Helper()
	Need(t)
	measures, _ := isolation()
	if !strings.Contains(measures, "overlay") {
		wasmtest.Lacks(t, "needs a kernel that allows overlays here")
	}
}
