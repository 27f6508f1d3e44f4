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

// A lockstep connects the MCP client to a module so that only one of them runs at
// a time, which makes a conversation repeat exactly. The client is a coroutine.
// When the module waits, the sandbox calls Turn, which resumes the client. When
// the client waits for a line that is not there yet, Receive yields its deadline,
// and the module goes on until it waits again. Both go by the virtual clock.
//
// Read, Ready and Turn are the module's side, a wasi.Lockstep. Send, Now and
// Receive are the client's.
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
	// Virtual time is free, so the client can afford long waits.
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
		noMoreOutput := l.ended || l.hungUp && l.now >= deadline
		if line := l.lines.Next(l.output.Bytes(), noMoreOutput); line != nil {
			return line, nil
		}
		if l.ended {
			return nil, io.EOF
		}
		if l.now >= deadline {
			return nil, mcp.ErrSilent
		}
		if resumed := l.yield(deadline); !resumed {
			return nil, io.EOF
		}
	}
}
