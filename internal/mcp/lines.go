package mcp

import (
	"bufio"
	"bytes"
	"io"
	"iter"
)

// LongestMessage is the most bytes that a live connection takes on one line.
const LongestMessage = 16 << 20

// Lines yields each line of a stream, and whether it is whole. Of a longer one
// than the limit, it yields only the start, as soon as that is known.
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
