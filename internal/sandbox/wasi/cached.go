package wasi

import (
	"bytes"
	"context"
	"encoding/gob"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/tetratelabs/wazero"

	"github.com/sandboxscan/sandboxscan/internal/wasm/meter"
)

// compile gives wazero a folder for the moment, which is the only way to hand it
// machine code. It checks only a part of what it reads there, so the code comes
// from the compiler's process, or from an entry of our cache that has been checked.
func (m *Module) compile(ctx context.Context, binary []byte, part string) (*Program, error) {
	if len(binary) < smallestApart {
		return m.prepare(ctx, wazero.NewRuntimeConfig(), binary)
	}
	key := "compiled " + m.key + " " + part
	folder, err := os.MkdirTemp("", "sandboxscan-")
	if err != nil {
		return m.prepare(ctx, wazero.NewRuntimeConfig(), binary)
	}
	defer os.RemoveAll(folder)
	store, err := wazero.NewCompilationCacheWithDir(folder)
	if err != nil {
		return m.prepare(ctx, wazero.NewRuntimeConfig(), binary)
	}
	name, code, wasKept := bytes.Cut(m.cache.Get(key), []byte{0})
	restored := filepath.Join(folder, string(name))
	if !wasKept {
		if err := compileApart(ctx, binary, folder); err != nil {
			return nil, err
		}
	} else if os.WriteFile(restored, code, 0o600) != nil {
		os.Remove(restored)
	}
	program, err := m.prepare(ctx, wazero.NewRuntimeConfig().WithCompilationCache(store), binary)
	if err != nil {
		// The fault may be the folder's, as on a full disk.
		return m.prepare(ctx, wazero.NewRuntimeConfig(), binary)
	}
	// There is a new file if the entry was missing, or was for another processor.
	written, _ := fs.Glob(os.DirFS(folder), "*/*")
	for _, other := range written {
		if other == string(name) || m.cache == nil {
			continue
		}
		if code, err := os.ReadFile(filepath.Join(folder, other)); err == nil {
			m.cache.Put(key, slices.Concat([]byte(other+"\x00"), code))
		}
	}
	return program, nil
}

// A Plan is what earlier commands found worth compiling: all of a module, or some of its functions.
type Plan struct {
	Whole     bool
	Functions meter.Functions
}

// Plan returns the last one that was remembered, or the zero Plan.
func (m *Module) Plan() (plan Plan) {
	if gob.NewDecoder(bytes.NewReader(m.cache.Get("plan "+m.key))).Decode(&plan) != nil {
		return Plan{}
	}
	return plan
}

// Remember is for a module that has been validated whole.
func (m *Module) Remember(plan Plan) {
	var encoded bytes.Buffer
	if m.cache != nil && gob.NewEncoder(&encoded).Encode(plan) == nil {
		m.cache.Put("plan "+m.key, encoded.Bytes())
	}
}
