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
