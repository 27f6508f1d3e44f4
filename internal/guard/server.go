package guard

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/sandboxscan/sandboxscan/internal/guard/origin"
	"github.com/sandboxscan/sandboxscan/internal/guard/pin"
	"github.com/sandboxscan/sandboxscan/internal/guard/policy"
	"github.com/sandboxscan/sandboxscan/internal/guard/screen"
	"github.com/sandboxscan/sandboxscan/internal/mcp"
)

// A server is one of the real ones, which may have stopped or never started.
type server struct {
	policy.Server
	*mcp.Peer
	guard *guard
	// ctx ends the process.
	ctx    context.Context
	cancel context.CancelFunc
	// running counts the goroutines that read it.
	running  sync.WaitGroup
	outbox   chan []byte
	lane     chan func()
	underWay atomic.Int32

	pin      *pin.Entry
	greeting atomic.Pointer[greeting]
	shelves  map[mcp.Kind]*shelf
	// watch reads what is bound for the model, and printed what is bound for logs.
	watch, printed screen.Watch
	returned       origin.Memory
	// progress has the requests that are under way, by progress token.
	progress sync.Map
	asked    asked
	recent   recent

	lock       sync.Mutex
	stopped    string
	violations uint32
}

func newServer(g *guard, granted policy.Server) *server {
	s := &server{
		Server: granted, guard: g, outbox: make(chan []byte, 4*mostForOne), lane: make(chan func(), 2*mostForOne),
		shelves: map[mcp.Kind]*shelf{},
	}
	s.ctx, s.cancel = context.WithCancel(g.ctx)
	s.Peer = mcp.NewPeer(s.send)
	for _, l := range mcp.Lists {
		s.shelves[l.Kind] = newShelf(l)
	}
	s.printed.Secrets = g.secrets
	if s.watch.Orders = s.applies(policy.LayerContracts); s.applies(policy.LayerSecrets) {
		s.watch.Secrets = g.secrets
	}
	return s
}

func (s *server) applies(layer string) bool {
	return s.guard.Policy.Applies(layer) && !slices.Contains(s.Off, policy.Layer{Name: layer})
}

func (s *server) start() error {
	started, err := s.guard.Start(s.ctx, s.Server, s.sandboxDenied)
	if failure, failedPin := errors.AsType[pin.Failure](cmp.Or(err, started.FailedPin)); failedPin {
		s.record(note{event: eventMismatch, layer: policy.LayerPins, reason: failure.Error()})
		s.record(note{event: eventAlert, layer: policy.LayerPins, reason: "the server is not started: " + failure.Error()})
	} else if err != nil {
		s.record(note{event: eventTrap, reason: "the server did not start: " + err.Error()})
	}
	if err != nil {
		s.stop("did not start (the guard's log says why)")
		return fmt.Errorf("%s: %w", s.Name, err)
	}
	s.pin = started.Pin
	s.recordStart(started)
	s.running.Go(func() { s.relay(started.Stderr) })
	s.running.Go(func() {
		s.read(started.Stdout)
		// It is of no more use, but is most likely exiting, and its code is worth having.
		defer time.AfterFunc(time.Second, s.cancel).Stop()
		s.crash(started.Wait().String())
	})
	go s.write(started.Stdin)
	go s.runLane()
	return nil
}

// crash is for a server that stopped, or is stopped, through no rule of the policy.
func (s *server) crash(how string) {
	if !s.guard.closing.Load() && s.guard.ctx.Err() == nil && s.failure() == "" {
		s.record(note{event: eventTrap, reason: "the server " + how})
	}
	s.stop(how)
}

// stop completes the sentence "The server ...". Only the first call counts.
func (s *server) stop(how string) {
	s.lock.Lock()
	isFirst := s.stopped == ""
	s.stopped = cmp.Or(s.stopped, "the server "+s.Name+" "+how+", and is not available until the guard is restarted")
	s.lock.Unlock()
	if !isFirst {
		return
	}
	s.Close(mcp.Failure(mcp.CodeInternal, s.failure()))
	s.cancel()
	for _, name := range []string{"tools", "prompts", "resources"} {
		if s.guard.client.ready.Load() && !s.guard.closing.Load() && s.capabilities().Has(name) {
			s.guard.client.Notify(listChanged(name), nil)
		}
	}
}

// failure says why the server takes no requests, or is empty.
func (s *server) failure() string {
	s.lock.Lock()
	defer s.lock.Unlock()
	return s.stopped
}
