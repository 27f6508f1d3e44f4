package jail

import (
	"sync/atomic"
	"syscall"
)

// A Gate stands before a socket or a pipe of a jail, and knows whether its reader still has work to do.
type Gate struct {
	raw syscall.RawConn
	// waiting is set only while all that was read has been dealt with.
	waiting atomic.Bool
}

// NewGate returns the gate of a socket or a pipe.
func NewGate(conn syscall.Conn) *Gate {
	raw, _ := conn.SyscallConn() // which fails only for nil
	return &Gate{raw: raw}
}

// Wait returns once there is input, and does not take it. Call it before each read.
func (g *Gate) Wait() error {
	g.waiting.Store(true)
	defer g.waiting.Store(false)
	return g.raw.Read(HasInput)
}

// IsIdle looks at the input first: if that has been taken, the wait had ended before.
func (g *Gate) IsIdle() bool {
	hasInput := false
	closed := g.raw.Control(func(fd uintptr) { hasInput = HasInput(fd) })
	return closed != nil || !hasInput && g.waiting.Load()
}
