package compile

import (
	"bytes"
	"encoding/binary"
	"hash/crc32"
	"os"
	"time"

	wabin "github.com/tetratelabs/wabin/wasm"

	"github.com/sandboxscan/sandboxscan/internal/base/cache"
	"github.com/sandboxscan/sandboxscan/internal/base/files"
	"github.com/sandboxscan/sandboxscan/internal/wasm"
)

func cacheFolder() (string, error) {
	folder, err := files.CacheFolder("modules")
	if err == nil {
		err = os.MkdirAll(folder, 0o700)
	}
	if err != nil {
		return "", files.CacheError(err)
	}
	return folder, nil
}

// seal returns a custom section with a module's checksum. A cached module ends
// with one, so that a damaged one is built again instead of being scored.
func seal(module []byte) []byte {
	payload := binary.LittleEndian.AppendUint32([]byte("\x03crc"), crc32.ChecksumIEEE(module))
	return wasm.AppendSection(nil, wabin.SectionIDCustom, payload)
}

func isWhole(path string) bool {
	file, err := os.ReadFile(path)
	_ = os.Chtimes(path, time.Time{}, time.Now()) // which keeps it from being trimmed
	end := len(file) - len(seal(nil))
	return err == nil && end > 0 && bytes.Equal(file[end:], seal(file[:end]))
}

// trim spares the last day's modules, which a bench may still be using, as modules are read long after they are built.
func trim(folder string) { cache.Trim(folder, 2<<30, 24*time.Hour) }
