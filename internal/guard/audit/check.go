package audit

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/sandboxscan/sandboxscan/internal/base/digest"
	"github.com/sandboxscan/sandboxscan/internal/base/table"
)

// A Result says how much of a log is as it was written.
type Result struct {
	SchemaVersion int `json:"schema_version"`
	// Lines counts the intact lines before any problem, and Hash is the hash of the last of them.
	Lines   int    `json:"lines"`
	Hash    string `json:"hash"`
	Problem string `json:"problem,omitempty"`
}

// Check follows the chain through a log.
func Check(log io.Reader) (Result, error) {
	r := Result{SchemaVersion: 1, Hash: noHash}
	lines := bufio.NewScanner(log)
	lines.Buffer(nil, 1<<20)
	for ; lines.Scan(); r.Lines++ {
		line := lines.Text()
		body := line[:max(0, len(line)+1-endSize)]
		hash := digest.Of([]byte(body))
		switch {
		case strings.TrimSpace(line) == "":
			r.Problem = fmt.Sprintf("line %d is blank, and no guard wrote it", r.Lines+1)
		case line != body+hashKey+hash+`"}`:
			r.Problem = fmt.Sprintf("line %d was edited", r.Lines+1)
		case !strings.HasSuffix(body, `,"prev":"`+r.Hash+`"`):
			r.Problem = fmt.Sprintf("a line was removed, added or rewritten just before line %d", r.Lines+1)
		}
		if r.Problem != "" {
			return r, nil
		}
		r.Hash = hash
	}
	if errors.Is(lines.Err(), bufio.ErrTooLong) {
		r.Problem = fmt.Sprintf("line %d is longer than any that a guard writes", r.Lines+1)
		return r, nil
	}
	return r, lines.Err()
}

// Write writes the result as one line.
func (r Result) Write(w io.Writer) error {
	line := fmt.Sprintf("unchanged: %s, the last with hash %s", table.Count(r.Lines, "line"), r.Hash)
	if r.Problem != "" {
		line = "changed: " + r.Problem
	}
	_, err := fmt.Fprintln(w, line)
	return err
}
