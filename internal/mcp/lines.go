package mcp

import (
	"bufio"
	"bytes"
	"encoding/json"
	"io"
	"iter"
	"regexp"
	"slices"
)

// LongestMessage is the most bytes that a live connection takes on one line.
const LongestMessage = 16 << 20

// Lines yields each line of a stream, and whether it is whole. Of a line over
// the limit it yields only the start, without waiting for the end.
func Lines(stream io.Reader, longest int) iter.Seq2[[]byte, bool] {
	return func(yield func([]byte, bool) bool) {
		var line []byte
		skipping := false
		for reader := bufio.NewReaderSize(stream, 64<<10); ; {
			part, err := reader.ReadSlice('\n')
			if !skipping {
				line = append(line, part...)
			}
			goesOn, fits := err == bufio.ErrBufferFull, len(line) <= longest
			if !fits || !goesOn {
				if len(bytes.TrimSpace(line)) > 0 && !yield(line[:min(len(line), longest)], fits) {
					return
				}
				line, skipping = nil, goesOn
			}
			if err != nil && !goesOn {
				return
			}
		}
	}
}

var idAtAnEnd = regexp.MustCompile(`^\s*\{(?:\s*"\w+"\s*:\s*"[^"]*"\s*,)*\s*"id"\s*:\s*(-?[1-9]\d{0,17}|0|"[\w.:-]*")\s*[,}]|[,{]\s*"id"\s*:\s*(-?[1-9]\d{0,17}|0|"[\w.:-]*")\s*\}\s*$`)

// IDIn returns the id of a message that is broken or cut off, if it stands at either end, and otherwise nil.
func IDIn(line []byte) json.RawMessage {
	const near = 256
	for _, end := range [][]byte{line[:min(len(line), near)], line[max(0, len(line)-near):]} {
		if match := idAtAnEnd.FindSubmatch(end); match != nil {
			return slices.Concat(match[1], match[2])
		}
	}
	return nil
}

// Growing hands out the lines of a stream that is still growing.
type Growing struct {
	// taken is the bytes handed out, and searched the bytes that need no further search for a newline.
	taken, searched int
}

// Next returns nil if there is no whole line. If the stream is over, what is left counts as a line.
func (l *Growing) Next(stream []byte, over bool) []byte {
	newline := bytes.IndexByte(stream[l.searched:], '\n')
	l.searched += newline + 1
	if newline < 0 {
		l.searched = len(stream)
	}
	line := stream[l.taken:l.searched]
	if newline < 0 && !over || len(line) == 0 {
		return nil
	}
	l.taken = l.searched
	return bytes.Clone(line)
}

// Rest returns what has not been handed out.
func (l *Growing) Rest(stream []byte) []byte { return stream[l.taken:] }
