// Package jailtest is for tests that need the native sandbox. It is apart from
// wasmtest, which the sandboxes' own tests import.
package jailtest

import (
	"context"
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
