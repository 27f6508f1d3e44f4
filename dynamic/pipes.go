package dynamic

import (
	"io"
	"os"
	"sync"
	"time"

	"github.com/sandboxscan/sandboxscan/internal/jail"
	"github.com/sandboxscan/sandboxscan/internal/mcp"
)

// pipes are a native tool's streams, and the MCP client's transport. Whatever
// the tool does, no write to them waits, and no read outlasts its deadline.
type pipes struct {
	started time.Time
	working sync.WaitGroup
	// heard and said wake the client and the writer.
	heard, said chan struct{}

	lock                  sync.Mutex
	input, stdout, stderr []byte
	hungUp, closed        bool
	lines                 lines
}

func newPipes(process *jail.Process, spend func(int) bool) *pipes {
	p := &pipes{
		started: time.Now(), stdout: []byte{}, stderr: []byte{},
		heard: make(chan struct{}, 1), said: make(chan struct{}, 1),
	}
	p.working.Go(func() { p.feed(process.Stdin) })
	p.working.Go(func() { p.keep(process.Stderr, &p.stderr, spend) })
	p.working.Go(func() {
		p.keep(process.Stdout, &p.stdout, spend)
		p.change(p.heard, func() { p.closed = true })
	})
	return p
}

func (p *pipes) change(wake chan struct{}, change func()) {
	p.lock.Lock()
	defer p.lock.Unlock()
	change()
	select {
	case wake <- struct{}{}:
	default:
	}
}

func (p *pipes) feed(stdin *os.File) {
	defer stdin.Close()
	for range p.said {
		p.lock.Lock()
		input, last := p.input, p.hungUp
		p.input = nil
		p.lock.Unlock()
		if _, err := stdin.Write(input); err != nil || last {
			return
		}
	}
}

func (p *pipes) keep(stream *os.File, kept *[]byte, spend func(int) bool) {
	defer stream.Close()
	for buffer := make([]byte, 32<<10); ; {
		n, err := stream.Read(buffer)
		if err != nil || !spend(n) {
			return
		}
		p.change(p.heard, func() { *kept = append(*kept, buffer[:n]...) })
	}
}

func (p *pipes) Send(line []byte) { p.change(p.said, func() { p.input = append(p.input, line...) }) }

func (p *pipes) hangUp() { p.change(p.said, func() { p.hungUp = true }) }

func (p *pipes) Now() time.Duration { return time.Since(p.started) }

func (p *pipes) Receive(deadline time.Duration) ([]byte, error) {
	for {
		p.lock.Lock()
		line, closed := p.lines.next(p.stdout, p.closed), p.closed
		p.lock.Unlock()
		switch {
		case line != nil:
			return line, nil
		case closed:
			return nil, io.EOF
		case p.Now() >= deadline:
			return nil, mcp.ErrSilent
		}
		select {
		case <-p.heard:
		case <-time.After(deadline - p.Now()):
		}
	}
}

func (p *pipes) isClosed() bool {
	p.lock.Lock()
	defer p.lock.Unlock()
	return p.closed
}

// finish is for when the tool has ended, and been hung up on.
func (p *pipes) finish() (stdout, stderr []byte) {
	p.working.Wait()
	return p.stdout, p.stderr
}

// unread is what came after the client had stopped listening.
func (p *pipes) unread() []byte { return p.stdout[p.lines.taken:] }
