package sinkhole

import (
	"maps"
	"slices"
	"syscall"

	"github.com/sandboxscan/sandboxscan/internal/sandbox/native/jail"
)

func (s *Sinkhole) newGate(socket syscall.Conn) *jail.Gate {
	s.lock.Lock()
	defer s.lock.Unlock()
	gate := jail.NewGate(socket)
	s.gates[gate] = true
	return gate
}

func (s *Sinkhole) dropGate(gate *jail.Gate) {
	s.lock.Lock()
	defer s.lock.Unlock()
	delete(s.gates, gate)
}

// IsQuiet reports whether every query, connection and request so far has been answered.
func (s *Sinkhole) IsQuiet() bool { return s.Busy() == 0 }

// Busy returns how many of its sockets have something to answer.
func (s *Sinkhole) Busy() int {
	accepted := s.accepted.Load()
	s.lock.Lock()
	gates := slices.Collect(maps.Keys(s.gates))
	s.lock.Unlock()
	busy := slices.DeleteFunc(gates, (*jail.Gate).IsIdle)
	return len(busy) + int(s.accepted.Load()-accepted)
}
