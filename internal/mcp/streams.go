package mcp

import (
	"io"
	"sync"
	"time"

	"github.com/sandboxscan/sandboxscan/internal/base/crash"
)

// Streams is a [Transport] over a running tool's stdin, stdout and stderr, and
// keeps all that the tool prints. Whatever the tool does, a write never waits,
// and a read never outlasts its deadline.
type Streams struct {
	started time.Time
	working crash.Group
	// heard wakes Receive when there is output, and said wakes feed when there is input.
	heard, said chan struct{}

	lock                  sync.Mutex
	input, stdout, stderr []byte
	hungUp, closed        bool
	// feeding is set from when there is something new for stdin until it has been passed on.
	feeding bool
	// fed says that stdin is closed.
	fed   bool
	lines Growing
}

// NewStreams starts reading and writing. It tells spend the size of each read, and closes that output if spend returns false.
func NewStreams(stdin io.WriteCloser, stdout, stderr io.ReadCloser, spend func(int) bool) *Streams {
	p := &Streams{
		started: time.Now(), stdout: []byte{}, stderr: []byte{},
		heard: make(chan struct{}, 1), said: make(chan struct{}, 1),
	}
	p.working.Go(func() { p.feed(stdin) })
	p.working.Go(func() { p.keep(stderr, &p.stderr, spend) })
	p.working.Go(func() {
		p.keep(stdout, &p.stdout, spend)
		p.change(p.heard, func() { p.closed = true })
	})
	return p
}

// change runs a function under the lock, and then wakes whoever waits for the change.
func (p *Streams) change(wake chan struct{}, change func()) {
	p.lock.Lock()
	defer p.lock.Unlock()
	change()
	select {
	case wake <- struct{}{}:
	default:
	}
}

func (p *Streams) feed(stdin io.WriteCloser) {
	defer p.change(nil, func() { p.fed = true })
	defer stdin.Close()
	for range p.said {
		p.lock.Lock()
		input, last := p.input, p.hungUp
		p.input = nil
		p.lock.Unlock()
		if _, err := stdin.Write(input); err != nil || last {
			return
		}
		p.change(nil, func() { p.feeding = len(p.input) > 0 || p.hungUp })
	}
}

// IsFed reports whether the tool's input has all that was sent, and its end if we have hung up.
func (p *Streams) IsFed() bool {
	p.lock.Lock()
	defer p.lock.Unlock()
	return !p.feeding || p.fed
}

func (p *Streams) keep(stream io.ReadCloser, kept *[]byte, spend func(int) bool) {
	defer stream.Close()
	for buffer := make([]byte, 32<<10); ; {
		n, err := stream.Read(buffer)
		if err != nil || !spend(n) {
			return
		}
		p.change(p.heard, func() { *kept = append(*kept, buffer[:n]...) })
	}
}

// Send queues a line for the tool's input, and never waits.
func (p *Streams) Send(line []byte) {
	p.change(p.said, func() { p.input, p.feeding = append(p.input, line...), true })
}

// HangUp closes the tool's input, after what has been sent.
func (p *Streams) HangUp() { p.change(p.said, func() { p.hungUp, p.feeding = true, true }) }

// Now is the time since the tool started.
func (p *Streams) Now() time.Duration { return time.Since(p.started) }

// Receive is as in [Transport].
func (p *Streams) Receive(deadline time.Duration) ([]byte, error) {
	for {
		p.lock.Lock()
		line, closed := p.lines.Next(p.stdout, p.closed), p.closed
		p.lock.Unlock()
		switch {
		case line != nil:
			return line, nil
		case closed:
			return nil, io.EOF
		case p.Now() >= deadline:
			return nil, ErrSilent
		}
		select {
		case <-p.heard:
		case <-time.After(deadline - p.Now()):
		}
	}
}

// Heard returns a number that changes whenever stdout grows or ends.
func (p *Streams) Heard() int {
	p.lock.Lock()
	defer p.lock.Unlock()
	if p.closed {
		return -1
	}
	return len(p.stdout)
}

// IsClosed reports whether the tool's stdout has ended.
func (p *Streams) IsClosed() bool {
	p.lock.Lock()
	defer p.lock.Unlock()
	return p.closed
}

// Finish waits for both outputs to end. Call it after HangUp, once the tool has ended.
func (p *Streams) Finish() (stdout, stderr []byte) {
	p.working.Wait()
	return p.stdout, p.stderr
}

// Unread is what came after the client had stopped listening.
func (p *Streams) Unread() []byte { return p.lines.Rest(p.stdout) }
