package wasm

import (
	"errors"
	"fmt"
)

type unsupportedError string

func (e unsupportedError) Error() string { return string(e) }

func (unsupportedError) Is(target error) bool { return target == errors.ErrUnsupported }

// Unsupported returns an error for a valid module that we cannot handle. It
// matches [errors.ErrUnsupported].
func Unsupported(cause, nextStep string) error {
	return unsupportedError(cause + "; " + nextStep)
}

// Malformed returns an error for a file that breaks the rules of WebAssembly.
func Malformed(cause string) error {
	return fmt.Errorf("malformed module: %s; rebuild it or fetch it again", cause)
}

func unsupportedFeature(feature, nextStep string) error {
	return Unsupported("the module uses "+feature+", which sandboxscan does not support", nextStep)
}

// We name these features ourselves, because the errors of wabin and wazero for them mislead.
var (
	errComponent = Unsupported("this is a WebAssembly component (WASI 0.2 or later), not a core module",
		"build the tool for wasip1")
	errGC          = unsupportedFeature("GC types or typed references", "build it for wasip1 without wasm-gc")
	errMemory64    = unsupportedFeature("64-bit addresses (memory64)", "build it for wasm32-wasip1")
	errMultiMemory = unsupportedFeature("several memories", "build it without multi-memory")
	errThreads     = unsupportedFeature("threads (shared memory or atomics)", "build it for plain wasip1")
	errExceptions  = unsupportedFeature("exception handling", "build it without wasm exceptions")
	errRelaxedSIMD = unsupportedFeature("relaxed SIMD", "build it without relaxed-simd")
	errWideMath    = unsupportedFeature("wide arithmetic", "build it without wide-arithmetic")
	errPageSize    = unsupportedFeature("a custom page size", "build it with 64 KiB pages")
)
