// Package cache keeps work between commands. It can only save time: an entry
// that is damaged is missing, and one that cannot be written is not kept.
package cache

import (
	"bytes"
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"hash/crc32"
	"os"
	"path/filepath"
	"time"

	"github.com/sandboxscan/sandboxscan/internal/base/digest"
	"github.com/sandboxscan/sandboxscan/internal/base/files"
)

// maxBytes is what the entries may take together. The longest unused go first.
const maxBytes = 1 << 30

// A Cache is a folder that other processes may be using too. The nil Cache holds nothing.
type Cache struct {
	folder string
	limit  int64
	// build tells this program from another version, whose entries may mean something else.
	build string
}

// Open returns the user's cache, or nil if there is none.
func Open() *Cache {
	folder, err := files.CacheFolder("code")
	program, programErr := os.Executable()
	info, statErr := os.Stat(program)
	if errors.Join(err, programErr, statErr) != nil {
		return nil
	}
	return &Cache{folder, maxBytes, fmt.Sprint(program, info.Size(), info.ModTime().UnixNano())}
}

type contextKey struct{}

// With returns a context that carries a cache.
func With(ctx context.Context, c *Cache) context.Context {
	return context.WithValue(ctx, contextKey{}, c)
}

// For returns the context's cache, or nil if a module is so small that caching would save no time.
func For(ctx context.Context, module []byte) *Cache {
	const worthwhile = 64 << 10
	if len(module) < worthwhile {
		return nil
	}
	c, _ := ctx.Value(contextKey{}).(*Cache)
	return c
}

func (c *Cache) name(key string) string { return digest.Of([]byte(c.build + "\n" + key)) }

var castagnoli = crc32.MakeTable(crc32.Castagnoli)

// checksum covers the name, so that one entry cannot stand for another.
func checksum(name string, content []byte) []byte {
	return binary.LittleEndian.AppendUint32(nil, crc32.Update(crc32.Checksum([]byte(name), castagnoli), castagnoli, content))
}

// Get returns an entry, or nil.
func (c *Cache) Get(key string) []byte {
	if c == nil {
		return nil
	}
	name := c.name(key)
	path := filepath.Join(c.folder, name)
	info, err := os.Lstat(path)
	if err != nil || !info.Mode().IsRegular() {
		return nil
	}
	file, _ := files.Read(path, c.limit)
	end := len(file) - crc32.Size
	if end < 0 || !bytes.Equal(file[end:], checksum(name, file[:end])) {
		return nil
	}
	_ = os.Chtimes(path, time.Time{}, time.Now()) // the folder may be read-only
	return file[:end:end]
}

// Put replaces an entry in one step.
func (c *Cache) Put(key string, content []byte) {
	if c == nil || int64(len(content)) > c.limit/2 {
		return
	}
	_ = os.MkdirAll(c.folder, 0o700) // if it fails, so does the next call
	file, err := os.CreateTemp(c.folder, "partial-")
	if err != nil {
		return
	}
	defer os.Remove(file.Name())
	name := c.name(key)
	_, err = file.Write(content)
	_, sumErr := file.Write(checksum(name, content))
	if err := errors.Join(err, sumErr, file.Close()); err == nil {
		_ = os.Rename(file.Name(), filepath.Join(c.folder, name))
	}
	Trim(c.folder, c.limit, 0)
}

// Trim removes the oldest files of a folder until the rest fit a limit. It spares those younger than an age.
func Trim(folder string, limit int64, spared time.Duration) {
	for _, info := range files.NewestFirst(folder, 0) {
		limit -= info.Size()
		if limit < 0 && time.Since(info.ModTime()) >= spared {
			os.Remove(filepath.Join(folder, info.Name()))
		}
	}
}
