package mounts

import (
	"bytes"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"unicode"
)

// ours knows a key, a lock, a report, an audit log and a policy, which people keep beside the code under any name.
var (
	ours   = regexp.MustCompile(`\A\s*(-----BEGIN [A-Z ]*(PRIVATE|PUBLIC) KEY|\{\s*"schema_version": \d+,\s*("verdict":|"servers": \[\s*\{\s*"name":[^{]*"source":)|\{"time":"[^"]*","level":"\w+","event":)`)
	policy = regexp.MustCompile(`(?m)^\s*\[servers\.[^\n]*\](?s:.*)^\s*command\s*=`)
)

// isOurs goes by how a file starts.
func isOurs(path string) bool {
	if info, err := os.Lstat(path); err != nil || !info.Mode().IsRegular() || IsCode(path) {
		return false
	}
	file, err := os.Open(path)
	if err != nil {
		return false
	}
	defer file.Close()
	head, _ := io.ReadAll(io.LimitReader(file, 4<<10))
	// What we look for is ASCII, so this much undoes UTF-16 and a byte-order mark.
	head = bytes.TrimLeftFunc(bytes.ReplaceAll(head, []byte{0}, nil), func(r rune) bool { return r > unicode.MaxASCII })
	return ours.Match(head) || filepath.Ext(path) == ".toml" && policy.Match(head)
}
