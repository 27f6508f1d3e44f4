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
func (s *Sinkhole) IsQuiet() bool {
	accepted := s.accepted.Load()
	s.lock.Lock()
	gates := slices.Collect(maps.Keys(s.gates))
	s.lock.Unlock()
	isBusy := func(gate *jail.Gate) bool { return !gate.IsIdle() }
	return !slices.ContainsFunc(gates, isBusy) && accepted == s.accepted.Load()
}
