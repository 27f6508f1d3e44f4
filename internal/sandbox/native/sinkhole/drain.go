package sinkhole

import (
	"errors"
	"os"
	"time"
)

type socket interface{ SetDeadline(time.Time) error }

// read keeps taking from a socket in the background, until drain.
func (s *Sinkhole) read(from socket, take func() error) {
	s.sockets = append(s.sockets, from)
	s.serving.Go(func() { untilDrained(from, take) })
}

// drain ends the readers. To close the sockets would lose what still waits in
// them, so it wakes each reader with a deadline instead.
func (s *Sinkhole) drain() {
	for _, socket := range s.sockets {
		_ = socket.SetDeadline(time.Now())
	}
	s.serving.Wait()
}

// untilDrained calls take over and over. After the first time-out, which comes
// from drain, it goes on under short deadlines until the socket stays empty.
func untilDrained(socket socket, take func() error) {
	const pause, tries = 2 * time.Millisecond, 3 // several, since a busy machine can miss a deadline so near
	for timeouts := 0; timeouts < tries; {
		switch err := take(); {
		case err == nil:
			timeouts = min(timeouts, 1)
		case errors.Is(err, os.ErrDeadlineExceeded):
			timeouts++
		default:
			return
		}
		if timeouts > 0 {
			_ = socket.SetDeadline(time.Now().Add(pause))
		}
	}
}

// sockets share a deadline.
type sockets []socket

func (all sockets) SetDeadline(t time.Time) (err error) {
	for _, s := range all {
		err = errors.Join(err, s.SetDeadline(t))
	}
	return err
}
