package probe

import (
	"bytes"
	"fmt"
	"net"
	"slices"
	"sync"
	"syscall"
	"time"

	"github.com/sandboxscan/sandboxscan"
	"github.com/sandboxscan/sandboxscan/internal/base/crash"
	"github.com/sandboxscan/sandboxscan/internal/sandbox/native/jail"
)

// The bounds on what probes may send, and why a probe is lost.
const (
	mostBytes       = 128 << 20
	longestLine     = 48 << 20
	mostLines       = 100_000 // besides the answers to ticks
	mostConnections = 500

	flooded  = "was sent more than it can hold"
	garbled  = "had its channel garbled"
	replaced = "had its clock or its randomness replaced"
	restless = "could not steer time, because the server never rested"
)

// A Session is our side of the probes in one jail. One goroutine at a time may use it.
type Session struct {
	process  *jail.Process
	listener *net.TCPListener
	inbox    syscall.RawConn
	quiet    func() bool
	others   func(kind string, line []byte)
	serving  crash.Group

	// patience is how long Settle may wait, and unrested how long it has waited since the jail was last quiet.
	patience, unrested time.Duration

	lock        sync.Mutex
	connections []net.Conn
	finished    bool
	// expected counts the processes that have said hello, less the connections that were made.
	expected int
	// now and due, the earliest timer that was named since the last tick, are in ms since the start.
	now, due           int64
	buffer, unfinished []byte
	received, lines    int
	reports
}

// Attach starts to serve a jail whose spec went through [Install]. quiet says that its network has
// nothing in flight. others, which may be nil and must not use the session, gets each line of a kind
// that the session does not know, in order. [Session.Finish] closes the listener and the inbox.
func Attach(p *jail.Process, listener *net.TCPListener, quiet func() bool, others func(kind string, line []byte)) *Session {
	s := &Session{
		process: p, listener: listener, quiet: quiet, others: others,
		patience: mostPatience, due: never, buffer: make([]byte, 64<<10), reports: newReports(),
	}
	s.inbox, _ = p.Inbox.SyscallConn() // it fails only for a nil file
	_ = s.inbox.Control(widen)
	s.serving.Go(func() {
		_ = s.inbox.Read(func(fd uintptr) bool { // until Finish closes it
			for s.readSome(fd) {
			}
			return false
		})
	})
	s.serving.Go(s.accept)
	return s
}

// Active reports whether some process has a probe, and it is not lost.
func (s *Session) Active() bool {
	s.catchUp()
	s.lock.Lock()
	defer s.lock.Unlock()
	return s.greeted && s.lost == ""
}

// OutliveCrashes has each Node process so far go on after an error that nothing catches.
func (s *Session) OutliveCrashes() {
	s.lock.Lock()
	defer s.lock.Unlock()
	for _, c := range s.connections {
		order(c, "outlive")
	}
}

// TakeCrash returns the first such error since it was last called, or "".
func (s *Session) TakeCrash() (text string) {
	s.catchUp()
	s.lock.Lock()
	defer s.lock.Unlock()
	text, s.crash = s.crash, ""
	return text
}

// Finish must be called once the jail has ended. It returns what was reported,
// and the variables that were asked for, or nil if no process had a probe.
func (s *Session) Finish() (probed *sandboxscan.Probed, lookedUp []string) {
	s.catchUp()
	s.listener.Close()
	s.process.Inbox.Close()
	s.lock.Lock()
	s.finished = true
	for _, c := range s.connections {
		c.Close()
	}
	s.lock.Unlock()
	s.serving.Wait()
	return s.result()
}

// catchUp takes in all that has been written to the inbox, and returns how many bytes it has had.
func (s *Session) catchUp() int {
	const mostReads = 32 // more than the pipe holds, and a flood cannot keep us here
	_ = s.inbox.Control(func(fd uintptr) {
		for range mostReads {
			if more := s.readSome(fd); !more {
				return
			}
		}
	})
	s.lock.Lock()
	defer s.lock.Unlock()
	return s.received
}

// readSome reports whether there was anything to read. It reads even for a lost probe, so that the server never blocks.
func (s *Session) readSome(fd uintptr) bool {
	s.lock.Lock()
	defer s.lock.Unlock()
	data := readNow(fd, s.buffer)
	s.received += len(data)
	if s.received > mostBytes || len(s.unfinished) > longestLine {
		s.lose(flooded)
	}
	for part := range bytes.Lines(data) {
		if s.lost != "" {
			break
		}
		s.unfinished = append(s.unfinished, part...)
		if line, whole := bytes.CutSuffix(s.unfinished, []byte("\n")); whole {
			s.unfinished = nil
			s.take(line)
		}
	}
	return len(data) > 0
}

func (s *Session) accept() {
	for {
		c, err := s.listener.Accept()
		if err != nil {
			return
		}
		s.admit(c)
	}
}

func (s *Session) admit(c net.Conn) {
	s.lock.Lock()
	defer s.lock.Unlock()
	if len(s.connections) == mostConnections {
		s.lose(flooded)
	}
	if s.finished || s.lost != "" {
		c.Close() // which frees its clock
		return
	}
	s.expected--
	s.connections = append(s.connections, c)
	order(c, fmt.Sprint("tick ", s.now))
	s.serving.Go(func() {
		defer c.Close()
		n, _ := c.Read(make([]byte, 1)) // a probe says nothing here, so this waits for its end
		s.lock.Lock()
		defer s.lock.Unlock()
		if n > 0 {
			s.lose(garbled)
		}
		s.connections = slices.DeleteFunc(s.connections, func(other net.Conn) bool { return other == c })
	})
}

// order hangs up on a process that has long stopped reading.
func order(c net.Conn, line string) {
	_ = c.SetWriteDeadline(time.Now().Add(100 * time.Millisecond))
	if _, err := c.Write([]byte(line + "\n")); err != nil {
		c.Close()
	}
}

// lose needs the lock. It keeps the first reason.
func (s *Session) lose(why string) {
	if s.lost != "" {
		return
	}
	s.lost, s.unfinished = why, nil
	for _, c := range s.connections {
		order(c, "free")
	}
}
