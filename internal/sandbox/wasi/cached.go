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

// compile makes a binary and its machine code, or takes them from our cache, where part tells
// them from the module's others. wazero loads machine code only from a folder, and
// checks only some of it. So we use a new temporary folder, filled by the compiler's
// process or from a cache entry whose checksum is right. An entry is the file's name,
// a NUL byte and its content.
func (m *Module) compile(ctx context.Context, part string, makeBinary func() []byte) (*Program, error) {
	binaryKey := "binary " + m.key + " " + part
	binary := m.cache.Get(binaryKey)
	if binary == nil {
		binary = makeBinary()
		m.cache.Put(binaryKey, binary)
	}
	compileHere := func() (*Program, error) { return m.prepare(ctx, wazero.NewRuntimeConfig(), binary) }
	if len(binary) < smallestApart {
		return compileHere()
	}
	folder, err := os.MkdirTemp("", "sandboxscan-")
	if err != nil {
		return compileHere()
	}
	defer os.RemoveAll(folder)
	store, err := wazero.NewCompilationCacheWithDir(folder)
	if err != nil {
		return compileHere()
	}
	key := "compiled " + m.key + " " + part
	name, code, wasKept := bytes.Cut(m.cache.Get(key), []byte{0})
	restored := filepath.Join(folder, string(name))
	if !wasKept {
		if err := compileApart(ctx, binary, folder); err != nil {
			return nil, err
		}
	} else if err := os.WriteFile(restored, code, 0o600); err != nil {
		os.Remove(restored)
	}
	program, err := m.prepare(ctx, wazero.NewRuntimeConfig().WithCompilationCache(store), binary)
	if err != nil {
		return compileHere() // the fault may be the folder's, as on a full disk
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

// A Plan is what earlier scans of a module found worth compiling: all of a module, or some of its functions.
type Plan struct {
	Whole     bool
	Functions meter.Functions
}

// Plan returns the plan that was last remembered, or the zero Plan.
func (m *Module) Plan() (plan Plan) {
	if err := gob.NewDecoder(bytes.NewReader(m.cache.Get("plan " + m.key))).Decode(&plan); err != nil {
		return Plan{}
	}
	return plan
}

// Remember stores a plan in the cache, unless the plan there is to compile the whole module.
// The module must have been validated whole, since a later scan may check only the plan's functions.
func (m *Module) Remember(plan Plan) {
	if m.cache == nil || m.Plan().Whole {
		return
	}
	var encoded bytes.Buffer
	if err := gob.NewEncoder(&encoded).Encode(plan); err == nil {
		m.cache.Put("plan "+m.key, encoded.Bytes())
	}
}
