package guard

import (
	"context"
	"io"
	"log/slog"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/sandboxscan/sandboxscan/internal/guard/policy"
	"github.com/sandboxscan/sandboxscan/internal/guard/screen"
)

// Options say what to run, and where to report.
type Options struct {
	Policy policy.Policy
	// Start starts a server. [Launcher] makes the usual one.
	Start Starter
	Audit slog.Handler
	// Stderr gets what the servers print beside their messages.
	Stderr io.Writer
	// Notice, if set, gets each warning and alert as a sentence, for when people do not see the log.
	Notice func(string)
}

type guard struct {
	Options
	ctx     context.Context
	servers []*server
	secrets *screen.Secrets
	client  *client
	burst   burst
	// listed has each kind that the servers have been asked for.
	listed sync.Map
	// spent is the tokens that results have taken.
	spent atomic.Int64
	// consents has the routes that the user allowed for good. Only one question is asked at a time.
	consents sync.Map
	asking   chan struct{}
	closing  atomic.Bool
}

// Serve runs until the client hangs up, and its calls have had time to finish.
// If no server starts, it returns the first one's error.
func Serve(ctx context.Context, o Options, in io.Reader, out io.Writer) error {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	g := &guard{Options: o, ctx: ctx, client: newClient(out, cancel), asking: make(chan struct{}, 1)}
	g.collectSecrets()
	if err := g.startServers(); err != nil {
		return err
	}
	requests, hungUp := make(chan *request, mostWaiting), make(chan struct{})
	go g.readClient(in, requests)
	go func() {
		defer close(hungUp)
		for r := range requests {
			g.dispatch(r)
		}
	}()
	select {
	case <-hungUp:
		const forCalls = 5 * time.Second
		waitUpTo(ctx, forCalls, g.client.answering.Wait)
	case <-ctx.Done():
	}
	g.shutDown()
	return nil
}

// collectSecrets takes those of all servers together, since one may come by another's.
func (g *guard) collectSecrets() {
	var all []string
	for _, s := range g.Policy.Servers {
		all = append(all, s.Secrets()...)
	}
	g.secrets = screen.NewSecrets(all)
}

func (g *guard) startServers() error {
	failures := make([]error, len(g.Policy.Servers))
	for _, granted := range g.Policy.Servers {
		g.servers = append(g.servers, newServer(g, granted))
	}
	var starting sync.WaitGroup
	for i, s := range g.servers {
		starting.Go(func() { failures[i] = s.start() })
	}
	if starting.Wait(); !slices.Contains(failures, nil) {
		return failures[0]
	}
	return nil
}

// shutDown lets each server save what it has.
func (g *guard) shutDown() {
	const forExit = 2 * time.Second
	g.closing.Store(true)
	g.each(func(s *server) {
		s.hangUp()
		waitUpTo(g.ctx, forExit, s.running.Wait)
		s.stop("was shut down")
		waitUpTo(context.Background(), forExit, s.running.Wait)
	})
}

func waitUpTo(ctx context.Context, limit time.Duration, wait func()) {
	ctx, done := context.WithTimeout(ctx, limit)
	go func() {
		wait()
		done()
	}()
	<-ctx.Done()
}

// each works on every server at once.
func (g *guard) each(work func(*server)) {
	var working sync.WaitGroup
	for _, s := range g.servers {
		working.Go(func() { work(s) })
	}
	working.Wait()
}
