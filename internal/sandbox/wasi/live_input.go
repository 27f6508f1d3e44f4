package wasi

import (
	"context"
	"io"
)

// chunkSize is what a pipe holds on Linux.
const chunkSize = 64 << 10

// A liveInput reads ahead from a reader that blocks, so that a wait for it can be cut short.
type liveInput struct {
	chunks chan []byte // closed at the end of the input
	unread []byte
	ended  bool
}

func readAhead(ctx context.Context, from io.Reader) *liveInput {
	in := &liveInput{chunks: make(chan []byte)}
	go in.pump(ctx, from)
	return in
}

// pump reads into two buffers in turn. That is enough, because the tool takes a
// new chunk only when it has used up the one before.
func (in *liveInput) pump(ctx context.Context, from io.Reader) {
	defer close(in.chunks)
	buffer, lent := make([]byte, chunkSize), make([]byte, chunkSize)
	for ctx.Err() == nil {
		n, err := from.Read(buffer)
		if n > 0 {
			select {
			case in.chunks <- buffer[:n]:
				buffer, lent = lent, buffer
			case <-ctx.Done():
			}
		}
		if err != nil {
			return
		}
	}
}

func (in *liveInput) accept(chunk []byte, more bool) { in.unread, in.ended = chunk, !more }

func (in *liveInput) ready() bool {
	if len(in.unread) == 0 {
		select {
		case chunk, more := <-in.chunks:
			in.accept(chunk, more)
		default:
		}
	}
	return len(in.unread) > 0 || in.ended
}

func (in *liveInput) Read(buffer []byte) (int, error) {
	if in.ended {
		return 0, io.EOF
	}
	n := copy(buffer, in.unread)
	in.unread = in.unread[n:]
	return n, nil
}
