// Package sinkhole plays the whole internet to a jail. Every name resolves,
// every host answers, and what is sent to it is kept and goes no further.
package sinkhole

import (
	"cmp"
	"maps"
	"slices"
	"strconv"
	"sync"
	"time"

	"github.com/sandboxscan/sandboxscan"
	"github.com/sandboxscan/sandboxscan/internal/base/crash"
	"github.com/sandboxscan/sandboxscan/internal/sandbox/native/jail"
	"github.com/sandboxscan/sandboxscan/internal/sandbox/native/resolver"
)

// The calls and results of its events.
const (
	Lookup, Connect, Datagram = "lookup", "connect", "datagram"

	Recorded = "recorded"
	// Refused says that nothing listened at the port, and Sealed that the tool would not trust our certificate.
	Refused, Sealed = "refused", "sealed"
)

// A Sinkhole serves one run.
type Sinkhole struct {
	network jail.Network
	// spend is told of each byte kept, and says whether there was room.
	spend   func(bytes int) bool
	serving crash.Group
	names   resolver.Names

	lock   sync.Mutex
	events map[attempt]bool
}

type attempt struct {
	host         string
	port         uint16
	call         string
	data, result string
}

// Serve starts to answer on a jail's network.
func Serve(network jail.Network, spend func(bytes int) bool) *Sinkhole {
	s := &Sinkhole{network: network, spend: spend, events: map[attempt]bool{}}
	s.serving.Go(s.resolve)
	s.serving.Go(func() { s.sniff(network.TCP, s.noteRefusal) })
	s.serving.Go(func() { s.sniff(network.UDP, s.noteDatagram) })
	for _, listener := range network.Listeners {
		s.serving.Go(func() { s.accept(listener) })
	}
	return s
}

// Finish is for when the jail is empty. It returns each distinct attempt, in an order that does not vary.
func (s *Sinkhole) Finish() (events []sandboxscan.Event) {
	defer s.network.Close()
	s.drain()
	for _, a := range slices.SortedFunc(maps.Keys(s.events), func(a, b attempt) int {
		return cmp.Or(cmp.Compare(a.host, b.host), cmp.Compare(a.call, b.call), cmp.Compare(a.port, b.port), cmp.Compare(a.data, b.data), cmp.Compare(a.result, b.result))
	}) {
		event := sandboxscan.Event{Kind: sandboxscan.EventSend, Call: a.call, Host: a.host, Data: a.data, Result: a.result, Denied: true}
		if a.call != Lookup {
			event.Args = map[string]string{"port": strconv.Itoa(int(a.port))}
		}
		events = append(events, event)
	}
	return events
}

// drain wakes each reader, which then takes what still waits for it.
func (s *Sinkhole) drain() {
	for _, socket := range []deadliner{s.network.DNS, s.network.TCP, s.network.UDP} {
		_ = socket.SetDeadline(time.Now())
	}
	for _, listener := range s.network.Listeners {
		_ = listener.SetDeadline(time.Now())
	}
	s.serving.Wait()
}

func (s *Sinkhole) note(a attempt) {
	const overhead = 64
	s.lock.Lock()
	defer s.lock.Unlock()
	if !s.events[a] && (s.spend(overhead+len(a.host)) || a.data != "") {
		s.events[a] = true
	}
}
