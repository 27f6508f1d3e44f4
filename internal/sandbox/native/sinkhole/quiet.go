package sinkhole

import (
	"sync/atomic"
	"syscall"

	"github.com/sandboxscan/sandboxscan/internal/sandbox/native/jail"
)

// A gate stands before a socket, and knows whether we still have work to do for it.
type gate struct {
	socket syscall.RawConn
	// waiting is set only while all that was read has been answered.
	waiting atomic.Bool
}

func (s *Sinkhole) newGate(socket syscall.Conn) *gate {
	raw, _ := socket.SyscallConn() // which fails only for a nil socket
	g := &gate{socket: raw}
	s.gates.Store(g, nil)
	return g
}

// wait returns once there is input, and does not take it.
func (g *gate) wait() error {
	g.waiting.Store(true)
	defer g.waiting.Store(false)
	return g.socket.Read(jail.HasInput)
}

// isIdle looks at the input first: if that has been taken, waiting was cleared before.
func (g *gate) isIdle() bool {
	hasInput := false
	err := g.socket.Control(func(fd uintptr) { hasInput = jail.HasInput(fd) })
	return err == nil && !hasInput && g.waiting.Load()
}

// IsQuiet reports whether every query, connection and request so far has been answered.
func (s *Sinkhole) IsQuiet() bool {
	quiet, accepted := true, s.accepted.Load()
	s.gates.Range(func(g, _ any) bool {
		quiet = g.(*gate).isIdle()
		return quiet
	})
	return quiet && accepted == s.accepted.Load()
}
