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

// A server that sees success goes on to whatever it does next.
const answer = "HTTP/1.1 200 OK\r\nContent-Type: application/json\r\nContent-Length: 2\r\nConnection: close\r\n\r\n{}"

func (s *Sinkhole) accept(listener *net.TCPListener) {
	const mostAtOnce = 256
	room := make(chan struct{}, mostAtOnce)
	untilDrained(listener, func() error {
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

// A peeked connection reads through a buffer.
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
		if secure.Handshake() != nil {
			a.result = Sealed
			return
		}
		conn = secure
	}
	a.data += s.receive(conn)
}

// receive returns all that is sent, and a body that came in chunks once more in one piece.
func (s *Sinkhole) receive(conn net.Conn) string {
	kept := &keeper{spend: s.spend}
	stream := bufio.NewReader(io.TeeReader(conn, kept))
	var whole []byte
	if request, err := http.ReadRequest(stream); err == nil {
		if request.Header.Get("Expect") == "100-continue" {
			_, _ = io.WriteString(conn, "HTTP/1.1 100 Continue\r\n\r\n")
		}
		if body, _ := io.ReadAll(request.Body); slices.Contains(request.TransferEncoding, "chunked") {
			whole = body
		}
		_, _ = io.WriteString(conn, answer) // it need not have waited for one
	}
	_, _ = io.Copy(io.Discard, stream)
	return kept.String() + string(whole)
}

// A keeper fails once there is no more room.
type keeper struct {
	bytes.Buffer
	spend func(int) bool
}

func (k *keeper) Write(data []byte) (int, error) {
	if !k.spend(len(data)) {
		return 0, io.ErrShortWrite
	}
	return k.Buffer.Write(data)
}
