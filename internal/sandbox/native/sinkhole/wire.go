package sinkhole

import (
	"bufio"
	"crypto/tls"
	"io"
	"math"
	"net"
	"regexp"
	"strings"
)

// A wire is a connection on which we play a database or a mail server. All that is read from it is kept.
type wire struct {
	*Sinkhole
	peeked
	attempt
	kept          *keeper
	secure, noted bool
	// broken says that the input has ended, or that there is no room for more.
	broken bool
}

// A peeked connection reads through a buffer, so that its first bytes can be looked at and still be read.
type peeked struct {
	net.Conn
	buffer *bufio.Reader
}

func peek(conn net.Conn) peeked { return peeked{conn, bufio.NewReader(conn)} }

func (p peeked) Read(data []byte) (int, error) { return p.buffer.Read(data) }

func (p peeked) CloseWrite() error {
	hangUp(p.Conn)
	return nil
}

// play serves a protocol for as long as the client follows it, and keeps whatever comes after.
func (w *wire) play(serve func(*wire)) {
	serve(w)
	hangUp(w.Conn)
	w.take(math.MaxInt)
	w.flush()
	if !w.noted {
		w.note(w.attempt)
	}
}

// take returns the next n bytes. If they do not come it breaks the wire, and returns nothing.
func (w *wire) take(n int) string {
	start := w.kept.Len()
	// The keeper is wrapped so that its Write is used, and not the ReadFrom of its buffer.
	_, err := io.CopyN(struct{ io.Writer }{w.kept}, w.buffer, int64(n))
	w.broken = w.broken || err != nil || n < 0
	if w.broken {
		return ""
	}
	return string(w.kept.Bytes()[start:])
}

// line returns the next line, without its ending.
func (w *wire) line() string {
	start := w.kept.Len()
	for !w.broken {
		part, err := w.buffer.ReadSlice('\n')
		_, full := w.kept.Write(part)
		w.broken = full != nil || err != nil && err != bufio.ErrBufferFull
		if err == nil {
			break
		}
	}
	return strings.TrimRight(string(w.kept.Bytes()[start:]), "\r\n")
}

func (w *wire) say(text string) { _, _ = io.WriteString(w.Conn, text) } // the client may have gone

// reveal keeps the plain form of something that was sent encoded.
func (w *wire) reveal(text string) { _, _ = w.kept.Write([]byte("\n" + text + "\n")) }

// forget drops the last n bytes that were kept.
func (w *wire) forget(n int) { w.kept.Truncate(max(0, w.kept.Len()-n)) }

// flush notes what was kept as one event. It must come before our answer, after which the next call may begin.
func (w *wire) flush() {
	if w.kept.Len() > 0 {
		a := w.attempt
		a.data, a.during = a.data+w.kept.String(), w.subject()
		w.note(a)
		w.kept.Reset()
		w.noted = true
	}
}

// startTLS goes on under TLS, or breaks the wire if the client will not trust us.
func (w *wire) startTLS() {
	secure := tls.Server(w.peeked, &tls.Config{GetConfigForClient: func(hello *tls.ClientHelloInfo) (*tls.Config, error) {
		if hello.ServerName != "" && hello.ServerName != w.host {
			w.data = "TLS name: " + hello.ServerName + "\n"
		}
		return configFor(hello, w.host)
	}})
	if err := secure.Handshake(); err != nil {
		a := w.attempt
		a.result = Sealed
		w.note(a)
		w.broken, w.noted = true, true
	}
	w.peeked, w.secure = peek(secure), true
}

// failure is what every query gets.
const failure = "permission denied for this operation"

// routine matches what a client runs to set up, check or end a session or a transaction.
var routine = regexp.MustCompile(`(?is)^\s*((begin|start|commit|rollback|end|abort|savepoint|release|set|reset|use|discard|deallocate|close|listen|unlisten)\b|select 1( as \w+)?\s*$|create .*\bif not exists\b|$)`)

func isRoutine(sql string) bool {
	for statement := range strings.SplitSeq(sql, ";") {
		if !routine.MatchString(statement) {
			return false
		}
	}
	return true
}
