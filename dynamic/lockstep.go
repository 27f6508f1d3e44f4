package dynamic

import (
	"bytes"
	"io"
	"iter"
	"time"

	"github.com/sandboxscan/sandboxscan"
	"github.com/sandboxscan/sandboxscan/internal/mcp"
	"github.com/sandboxscan/sandboxscan/internal/world/worlds"
)

// A lockstep runs the MCP client as a coroutine of a module's run. It is the
// module's input, and the client's transport.
type lockstep struct {
	input         bytes.Buffer
	output        *bytes.Buffer
	lines         mcp.Growing
	now           time.Duration
	hungUp, ended bool

	yield        func(time.Duration) bool
	resume       func() (time.Duration, bool)
	stop         func()
	conversation *sandboxscan.Conversation
}

func newLockstep(world sandboxscan.World, output *bytes.Buffer) *lockstep {
	// Waiting is free here, unless the server keeps itself busy meanwhile.
	const long = 10 * time.Minute
	waits := mcp.Waits{Startup: worlds.WithDefaults(world.Limits).Startup, Reply: long, Patience: long, Repeats: 100 * long, Settle: time.Second, Idle: 5 * time.Second, Exit: time.Second}
	l := &lockstep{output: output}
	l.resume, l.stop = iter.Pull(func(yield func(time.Duration) bool) {
		l.yield = yield
		l.conversation = mcp.Converse(l, world.Script, waits, mcp.Stages{Greeted: func() {}, HangUp: func() { l.hungUp = true }, Terminate: func() {}})
	})
	return l
}

// finish lets the client read what is left, once the run is over.
func (l *lockstep) finish() *sandboxscan.Conversation {
	defer l.stop()
	l.ended = true
	l.resume()
	if c := l.conversation; c != nil && c.Excess != "" {
		c.Stray = append(c.Stray, l.lines.Rest(l.output.Bytes())...)
	}
	return l.conversation
}

func (l *lockstep) Read(buffer []byte) (int, error) { return l.input.Read(buffer) }

func (l *lockstep) Ready() bool { return l.input.Len() > 0 || l.hungUp }

func (l *lockstep) Turn(now time.Duration) (time.Duration, bool) {
	l.now = now
	return l.resume()
}

func (l *lockstep) Send(line []byte) { l.input.Write(line) }

func (l *lockstep) Now() time.Duration { return l.now }

func (l *lockstep) Receive(deadline time.Duration) ([]byte, error) {
	for {
		if line := l.lines.Next(l.output.Bytes(), l.ended || l.hungUp && l.now >= deadline); line != nil {
			return line, nil
		}
		if l.now >= deadline && !l.ended {
			return nil, mcp.ErrSilent
		}
		if l.ended || !l.yield(deadline) {
			return nil, io.EOF
		}
	}
}
