package sinkhole

import (
	"errors"
	"os"
	"time"
)

type deadliner interface{ SetDeadline(time.Time) error }

// untilDrained takes from a socket until it has been woken by a deadline, and then has nothing more.
func untilDrained(socket deadliner, take func() error) {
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
