package mounts

import (
	"io"
	"os"
	"path/filepath"
	"regexp"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// These match the start of a key, a lock, a report, an audit log and a policy,
// which people keep beside the code under any name.
var (
	ours   = regexp.MustCompile(`\A[[:^ascii:]]*\s*(-----BEGIN [A-Z ]*(PRIVATE|PUBLIC) KEY|\{\s*"schema_version": \d+,\s*("verdict":|"servers": \[\s*\{\s*"name":[^{]*"source":)|\{"time":"[^"]*","level":"\w+","event":)`)
	policy = regexp.MustCompile(`(?m)^[[:^ascii:]]*\s*\[servers\.[^\n]*\](?s:.*)^\s*command\s*=`)
)

// isOurs reports whether a file is a key, or one that sandboxscan writes.
func isOurs(path string) bool {
	if info, err := os.Lstat(path); err != nil || !info.Mode().IsRegular() || IsCode(path) {
		return false
	}
	// Unlike files.Text, this accepts text that is cut inside a character or is not
	// all valid. Such a file must still be hidden.
	text, _, _ := transform.Bytes(unicode.BOMOverride(transform.Nop), head(path))
	return ours.Match(text) || filepath.Ext(path) == ".toml" && policy.Match(text)
}

// head returns the first 4 KiB of a regular file, or nothing.
func head(path string) []byte {
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() {
		return nil // opening a pipe would wait for ever
	}
	file, err := os.Open(path)
	if err != nil {
		return nil
	}
	defer file.Close()
	start, _ := io.ReadAll(io.LimitReader(file, 4<<10))
	return start
}
