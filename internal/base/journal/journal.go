// Package journal keeps the finished parts of a long job in the cache, so that the job can
// go on after an interrupt. It can only save time: what cannot be read or written is done again.
package journal

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"sync"
	"time"

	"github.com/sandboxscan/sandboxscan/internal/base/cache"
	"github.com/sandboxscan/sandboxscan/internal/base/digest"
	"github.com/sandboxscan/sandboxscan/internal/base/files"
)

const (
	// maxBytes is what journals may take together, beyond those written to in the last week.
	maxBytes, spared = 256 << 20, 7 * 24 * time.Hour
	// mostAtOnce is how many processes can each have a journal of the same job.
	mostAtOnce = 8
)

// A Journal is a file with a line for each part. The nil Journal holds nothing.
type Journal[Part any] struct {
	file *os.File
	// earlier is what the file had when it was opened.
	earlier map[string]Part
	writing sync.Mutex
}

type line[Part any] struct {
	Key  string `json:"key"`
	Part Part   `json:"part"`
}

// Open returns the journal that this very executable has for a job, or nil if there can be none.
// A journal that another process has open is not shared: this one gets another.
func Open[Part any](job string) *Journal[Part] {
	folder, err := files.CacheFolder("journals")
	if err != nil || executable() == "" {
		return nil
	}
	_ = os.MkdirAll(folder, 0o700) // if it fails, so does opening a file
	cache.Trim(folder, maxBytes, spared)
	name := digest.Of([]byte(executable() + "\n" + job))[:32]
	for n := range mostAtOnce {
		file, err := os.OpenFile(filepath.Join(folder, fmt.Sprintf("%s-%d.jsonl", name, n)), os.O_RDWR|os.O_CREATE|os.O_APPEND, 0o600)
		if err != nil {
			return nil
		}
		if tryLock(file) && isStillThere(file) {
			return read[Part](file)
		}
		file.Close()
	}
	return nil
}

// executable returns the hash of this program, or "". Its path and time would change with each go run.
var executable = sync.OnceValue(func() string {
	path, err := os.Executable()
	if err == nil {
		path, err = filepath.EvalSymlinks(path)
	}
	tree := digest.Tree{}
	if err == nil {
		_ = tree.Add(path, func(string) bool { return false }) // if it fails, there is no hash
	}
	return tree[path]
})

// isStillThere is false if the file's last holder removed it before we got the lock.
func isStillThere(file *os.File) bool {
	held, heldErr := file.Stat()
	named, namedErr := os.Stat(file.Name())
	return heldErr == nil && namedErr == nil && os.SameFile(held, named)
}

func read[Part any](file *os.File) *Journal[Part] {
	j := &Journal[Part]{file: file, earlier: map[string]Part{}}
	content, _ := io.ReadAll(file)
	for text := range bytes.Lines(content) {
		var l line[Part]
		err := json.Unmarshal(text, &l)
		if err == nil {
			j.earlier[l.Key] = l.Part
		}
	}
	return j
}

// Path is that of the file.
func (j *Journal[Part]) Path() string { return j.file.Name() }

// Get returns a part that an earlier process finished.
func (j *Journal[Part]) Get(key string) (part Part, found bool) {
	if j != nil {
		part, found = j.earlier[key]
	}
	return part, found
}

// Add records a part. It may be called concurrently.
func (j *Journal[Part]) Add(key string, part Part) {
	if j == nil {
		return
	}
	text, err := json.Marshal(line[Part]{key, part})
	if err != nil {
		return
	}
	j.writing.Lock()
	defer j.writing.Unlock()
	// The newline comes first, so that a torn line spoils no other.
	_, _ = j.file.Write(append([]byte("\n"), text...))
}

// Close leaves the journal for the next process, or removes it if the job is done or it holds nothing.
func (j *Journal[Part]) Close(done bool) {
	if j == nil {
		return
	}
	info, err := j.file.Stat()
	if !done && (err != nil || info.Size() > 0) {
		j.file.Close()
		return
	}
	err = os.Remove(j.Path()) // while we have the lock
	j.file.Close()
	if err != nil {
		os.Remove(j.Path()) // Windows removes no open file
	}
}
