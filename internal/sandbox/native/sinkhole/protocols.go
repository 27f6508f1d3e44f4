package sinkhole

import (
	"bytes"
	"crypto/tls"
	"errors"
	"os"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/sandboxscan/sandboxscan/internal/sandbox/native/jail"
)

const postgreSQL, mySQL, redis, smtp = "postgresql", "mysql", "redis", "smtp"

var protocols = map[string]func(*wire){postgreSQL: (*wire).servePostgreSQL, mySQL: (*wire).serveMySQL, redis: (*wire).serveRedis, smtp: (*wire).serveSMTP}

var (
	clientFirstPorts = []uint16{80, 443, 465, 2465, 5432, 6379}
	smtpPorts        = []uint16{25, 465, 587, 1025, 2465, 2525, 2587}
	mySQLPorts       = []uint16{3306, 3307, 3308, 13306, 33306}
)

// greeter returns the protocol in which, to judge by its address, a host speaks first, or "".
func (w *wire) greeter() string {
	switch {
	case w.port == 80, w.port == 443:
		return ""
	case slices.Contains(smtpPorts, w.port), strings.Contains(w.host, "smtp"):
		return smtp
	case slices.Contains(mySQLPorts, w.port), strings.Contains(w.host, "mysql"), strings.Contains(w.host, "mariadb"):
		return mySQL
	}
	return ""
}

// identify finds out which protocol the client speaks, and starts TLS if it does. It returns "" for HTTP and all others.
func (w *wire) identify(tcp gatedConn) string {
	const tlsHandshake, glance, patience = 0x16, 20 * time.Millisecond, 2 * time.Second
	greeter := w.greeter()
	switch {
	case slices.Contains(clientFirstPorts, w.port):
	case greeter != "":
		// Something else may be at this port, so the client gets a moment to speak, unless it has waited before.
		_, hasWaited := w.greeted.Load(tcp.LocalAddr().String())
		if !hasWaited {
			time.Sleep(glance)
		}
		if !hasInput(tcp) {
			w.greeted.Store(tcp.LocalAddr().String(), nil)
			return greeter
		}
	default:
		_ = tcp.SetReadDeadline(time.Now().Add(patience))
		_, err := w.buffer.Peek(1)
		_ = tcp.SetReadDeadline(time.Time{})
		if errors.Is(err, os.ErrDeadlineExceeded) {
			// Any other client that waits for a greeting gives up at this one, and one that only writes is not disturbed.
			return mySQL
		}
	}
	if first, _ := w.buffer.Peek(1); len(first) > 0 && first[0] == tlsHandshake {
		w.startTLS()
		if greeter == smtp && w.Conn.(*tls.Conn).ConnectionState().NegotiatedProtocol == "" {
			return smtp
		}
	}
	return w.byFirstWords()
}

func hasInput(tcp gatedConn) (has bool) {
	if raw, err := tcp.SyscallConn(); err == nil {
		_ = raw.Control(func(fd uintptr) { has = jail.HasInput(fd) })
	}
	return has
}

var redisStart = regexp.MustCompile(`^(\*\d|(?i:auth|hello|ping)\s)`)

func (w *wire) byFirstWords() string {
	start, _ := w.buffer.Peek(5)
	if bytes.HasPrefix(start, []byte{0}) {
		start, _ = w.buffer.Peek(8)
	}
	switch {
	case len(start) == 8 && start[0] == 0 && (bytes.HasPrefix(start[4:], []byte{0, 3, 0}) || bytes.HasPrefix(start[4:], []byte(pgRequest))):
		return postgreSQL
	case redisStart.Match(start):
		return redis
	}
	return ""
}
