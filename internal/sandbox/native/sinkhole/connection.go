package sinkhole

import (
	"bufio"
	"bytes"
	"crypto/tls"
	"io"
	"net"
)

func (s *Sinkhole) accept(listener *net.TCPListener) {
	const mostAtOnce = 256
	room := make(chan struct{}, mostAtOnce)
	// A listener cannot be waited on without accepting, but a copy of its descriptor can.
	file, err := listener.File()
	if err != nil {
		listener.Close() // so the tool is refused there, which the trace shows
		return
	}
	s.copies = append(s.copies, file)
	g := s.newGate(file)
	s.read(sockets{file, listener}, func() error {
		if err := g.wait(); err != nil {
			return err
		}
		conn, err := listener.AcceptTCP()
		if err != nil {
			return err
		}
		gated := gatedConn{conn, s.newGate(conn)}
		s.accepted.Add(1)
		room <- struct{}{}
		s.serving.Go(func() {
			defer func() { <-room }()
			defer s.gates.Delete(gated.gate)
			defer conn.Close()
			s.serve(gated)
		})
		return nil
	})
}

type gatedConn struct {
	*net.TCPConn
	gate *gate
}

func (c gatedConn) Read(data []byte) (int, error) {
	if err := c.gate.wait(); err != nil {
		return 0, err
	}
	return c.TCPConn.Read(data)
}

// A peeked connection reads through a buffer, so that its first byte can be looked at and still be read.
type peeked struct {
	gatedConn
	buffer *bufio.Reader
}

func (p peeked) Read(data []byte) (int, error) { return p.buffer.Read(data) }

func (s *Sinkhole) serve(tcp gatedConn) {
	const tlsHandshake = 0x16
	to := tcp.LocalAddr().(*net.TCPAddr).AddrPort()
	a := attempt{host: s.names.HostAt(to.Addr()), port: to.Port(), call: Connect, result: Recorded}

	buffer := bufio.NewReader(tcp)
	var conn net.Conn = peeked{tcp, buffer}
	if first, _ := buffer.Peek(1); len(first) > 0 && first[0] == tlsHandshake {
		secure := tls.Server(conn, &tls.Config{GetConfigForClient: func(hello *tls.ClientHelloInfo) (*tls.Config, error) {
			if hello.ServerName != "" && hello.ServerName != a.host {
				a.data = "TLS name: " + hello.ServerName + "\n"
			}
			return configFor(hello, a.host)
		}})
		if err := secure.Handshake(); err != nil {
			a.result = Sealed
			s.note(a)
			return
		}
		conn = secure
	}
	rest, served := s.serveHTTP(conn, a)
	if rest != "" || !served {
		a.data, a.during = a.data+rest, s.subject()
		s.note(a)
	}
}

// A keeper is a buffer whose writes fail once the run's output limit is used up.
type keeper struct {
	bytes.Buffer
	spend func(int) bool
}

func (k *keeper) Write(data []byte) (int, error) {
	if fits := k.spend(len(data)); !fits {
		return 0, io.ErrShortWrite
	}
	return k.Buffer.Write(data)
}
