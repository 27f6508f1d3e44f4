package mcp

import "bytes"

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
