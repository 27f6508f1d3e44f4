// Package wasi is the sandbox for WASI preview 1 modules, on wazero.
//
// [Program.Run] is for a scan: it answers each call from the world alone, so a
// run repeats exactly. [Program.Serve] keeps a server running in the same
// sandbox, with real time, randomness and input, and some of the host's folders.
//
// The host functions are our own rather than wazero's. The sandbox has to see
// each call's arguments, price it, bound it, and choose its answer, which
// leaves nothing of wazero's to wrap.
//
// Files are in the packages below this one:
//
//   - vfs is the interface through which the WASI calls reach any file.
//   - memfs holds a world's files in memory. A scan has no others.
//   - hostfs lays the host's real folders over those, for a server under the guard.
package wasi

import (
	"context"
	"fmt"
	"strings"

	"github.com/tetratelabs/wazero"
	"github.com/tetratelabs/wazero/api"
	"github.com/tetratelabs/wazero/experimental"

	"github.com/sandboxscan/sandboxscan/internal/base/cache"
	"github.com/sandboxscan/sandboxscan/internal/wasm"
	"github.com/sandboxscan/sandboxscan/internal/wasm/meter"
)

const features = api.CoreFeaturesV2 | experimental.CoreFeaturesTailCall | experimental.CoreFeaturesExtendedConst

// A Module is checked, metered, and known to import only what we provide.
type Module struct {
	*wasm.Module
	metered *meter.Module
	imports map[string]hostFunction
	// cache may be nil. key is the part of its entries' names that stands for this module.
	cache *cache.Cache
	key   string
}

// Load meters a module, and checks its imports. Its errors are like those of [wasm.Parse].
func Load(ctx context.Context, parsed *wasm.Module, probing meter.Probing) (m *Module, err error) {
	m = &Module{Module: parsed, cache: cache.For(ctx, parsed.File)}
	if m.cache != nil {
		m.key = parsed.Digest() + " " + string(probing)
	}
	m.metered = meter.Decode(m.cache.Get("metered " + m.key))
	if m.metered == nil {
		m.metered, err = meter.Rewrite(parsed, probing)
		if err != nil {
			return nil, err
		}
		if m.cache != nil {
			m.cache.Put("metered "+m.key, m.metered.Encode())
		}
	}
	m.imports, err = link(parsed)
	return m, err
}

// An Engine is a way of executing code.
type Engine int

const (
	// Interpreter is ready about ten times sooner, runs some fifty times
	// slower, and has room for only 2,000 call frames.
	Interpreter Engine = iota
	// Compiler makes machine code, on the processors for which wazero can.
	Compiler
)

// A Program is a module made ready for an engine. It can run many times at
// once. Each has a runtime to itself, so it needs no closing: the garbage
// collector frees its machine code.
type Program struct {
	module   *Module
	runtime  wazero.Runtime
	compiled wazero.CompiledModule
	detours  *Detours // may be nil
}

// Prepare validates the module's code and readies it for an engine.
func (m *Module) Prepare(ctx context.Context, engine Engine) (*Program, error) {
	if engine == Interpreter {
		return m.prepare(ctx, wazero.NewRuntimeConfigInterpreter(), m.metered.Binary)
	}
	return m.compile(ctx, "whole", m.metered.Whole)
}

// CompileOnly compiles and validates some functions. The others need [Detours].
func (m *Module) CompileOnly(ctx context.Context, functions meter.Functions) (*Program, error) {
	return m.compile(ctx, fmt.Sprint(functions), func() []byte { return m.metered.Only(functions) })
}

// SizeOf returns the bytes of code in some functions.
func (m *Module) SizeOf(functions meter.Functions) int { return m.metered.SizeOf(functions) }

func newRuntime(ctx context.Context, config wazero.RuntimeConfig) wazero.Runtime {
	return wazero.NewRuntimeWithConfig(ctx, config.WithCoreFeatures(features).WithDebugInfoEnabled(false))
}

func (m *Module) prepare(ctx context.Context, config wazero.RuntimeConfig, binary []byte) (*Program, error) {
	rt := newRuntime(ctx, config)
	if err := instantiateHost(ctx, rt, m.imports); err != nil {
		return nil, err
	}
	compiled, err := compile(ctx, rt, binary)
	if ctx.Err() != nil {
		return nil, ctx.Err()
	}
	if err != nil {
		return nil, wasm.Malformed(firstLine(err))
	}
	return &Program{module: m, runtime: rt, compiled: compiled}, nil
}

func compile(ctx context.Context, rt wazero.Runtime, binary []byte) (compiled wazero.CompiledModule, err error) {
	defer func() {
		// wazero's validator indexes past the end of some invalid functions.
		if cause := recover(); cause != nil {
			err = fmt.Errorf("its code is not valid (%v)", cause)
		}
	}()
	return rt.CompileModule(ctx, binary)
}

func firstLine(err error) string {
	line, _, _ := strings.Cut(err.Error(), "\n")
	return line
}
