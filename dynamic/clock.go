package dynamic

import (
	"errors"
	"net/http"
	"slices"
	"sync/atomic"
	"time"

	"github.com/sandboxscan/sandboxscan"
	"github.com/sandboxscan/sandboxscan/internal/base/crash"
	"github.com/sandboxscan/sandboxscan/internal/mcp"
	"github.com/sandboxscan/sandboxscan/internal/world/replies"
)

// This file is the part of a guide that moves a probed server's clock.

// leaveGap lets a second pass before a call, or a server's own rate limit would refuse it.
// After a reply that was made to look good and is not, it lets the server's cache run out.
func (g *guide) leaveGap() {
	gap := 1100 * time.Millisecond
	looksGood := func(r sandboxscan.Reply) bool {
		return r.Status == http.StatusOK && r.Host != replies.Moved && replies.IsFailure(r)
	}
	if g.isRetry || slices.ContainsFunc(g.step.Load().Replies, looksGood) {
		gap += time.Hour
	}
	g.enter(sandboxscan.Step{})
	g.probe.Jump(gap)
}

// hurry skips an installer's waits until stop is called, since no conversation moves its clock.
func (g *guide) hurry() (stop func()) {
	const glance, longestWait = 5 * time.Millisecond, 10 * 365 * 24 * time.Hour
	if g.probe == nil || !g.world.Script.Installer {
		return func() {}
	}
	var ended atomic.Bool
	var skipping crash.Group
	skipping.Go(func() {
		for !ended.Load() {
			skipped := g.Steers() && g.probe.Settle(ended.Load)
			if skipped {
				_, skipped = g.probe.Skip(longestWait)
			}
			if !skipped {
				time.Sleep(glance)
			}
		}
	})
	return func() {
		ended.Store(true)
		skipping.Wait()
	}
}

func (g *guide) Steers() bool { return g.probe != nil && g.probe.Active() }

func (g *guide) Pass(d time.Duration) { g.probe.Pass(d) }

// Receive moves the clock on whenever the server has nothing to do but wait for a timer.
func (g *guide) Receive(deadline time.Duration) ([]byte, error) {
	// Most answers come within a glance. A server that is stuck may still be sleeping for real, as in a child process.
	const glance, mostSkipped, mostSkips, stuck = 8 * time.Millisecond, time.Hour, 120, 2 * time.Second
	if g.probe == nil {
		return g.Streams.Receive(deadline)
	}
	for began, wait := g.Now(), glance; ; {
		heard := g.Heard()
		line, err := g.Streams.Receive(min(deadline, g.Now()+wait))
		if !errors.Is(err, mcp.ErrSilent) || g.Now() >= deadline {
			return line, err
		}
		wait = glance
		hasNews := func() bool { return g.Heard() != heard || g.Now() >= deadline }
		if !g.Steers() {
			continue
		}
		if quiet := g.probe.Settle(hasNews); !quiet || hasNews() {
			wait = 0
			continue
		}
		if g.skips < mostSkips {
			if skipped, ok := g.probe.Skip(mostSkipped - g.skipped); ok {
				g.skipped, g.skips, began, wait = g.skipped+skipped, g.skips+1, g.Now(), 0
				continue
			}
		}
		step := g.step.Load()
		hasGivenUp := step.Method != "" && (len(step.Replies) > 0 || g.skips == mostSkips || g.hasCrashed())
		if !hasNews() && (hasGivenUp || g.Now()-began > stuck) {
			return nil, mcp.ErrSilent
		}
	}
}
