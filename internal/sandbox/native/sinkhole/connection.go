package sinkhole

import (
	"bufio"
	"bytes"
	"crypto/tls"
	"io"
	"net"
	"net/http"
	"slices"
)

// answer is the reply to every HTTP request. It is a success, so that a server goes on with its work.
const answer = "HTTP/1.1 200 OK\r\nContent-Type: application/json\r\nContent-Length: 2\r\nConnection: close\r\n\r\n{}"

func (s *Sinkhole) accept(listener *net.TCPListener) {
	const mostAtOnce = 256
	room := make(chan struct{}, mostAtOnce)
	s.read(listener, func() error {
		conn, err := listener.AcceptTCP()
		if err == nil {
			room <- struct{}{}
			s.serving.Go(func() {
				defer func() { <-room }()
				defer conn.Close()
				s.serve(conn)
			})
		}
		return err
	})
}

// A peeked connection reads through a buffer, so that its first byte can be looked at and still be read.
type peeked struct {
	net.Conn
	buffer *bufio.Reader
}

func (p peeked) Read(data []byte) (int, error) { return p.buffer.Read(data) }

func (s *Sinkhole) serve(tcp *net.TCPConn) {
	const tlsHandshake = 0x16
	to := tcp.LocalAddr().(*net.TCPAddr).AddrPort()
	a := attempt{host: s.names.HostAt(to.Addr()), port: to.Port(), call: Connect, result: Recorded}
	defer func() { s.note(a) }()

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
			return
		}
		conn = secure
	}
	a.data += s.receive(conn)
}

// receive returns all that is sent. A chunked HTTP body is added again in one
// piece, since a secret could be split between chunks.
func (s *Sinkhole) receive(conn net.Conn) string {
	kept := &keeper{spend: s.spend}
	stream := bufio.NewReader(io.TeeReader(conn, kept))
	var whole []byte
	if request, err := http.ReadRequest(stream); err == nil {
		if request.Header.Get("Expect") == "100-continue" {
			_, _ = io.WriteString(conn, "HTTP/1.1 100 Continue\r\n\r\n")
		}
		body, _ := io.ReadAll(request.Body)
		if slices.Contains(request.TransferEncoding, "chunked") {
			whole = body
		}
		_, _ = io.WriteString(conn, answer) // the sender may have gone
	}
	_, _ = io.Copy(io.Discard, stream)
	return kept.String() + string(whole)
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
