package sinkhole

import (
	"bufio"
	"bytes"
	"io"
	"net"
	"net/http"
	"slices"
	"strconv"

	"github.com/sandboxscan/sandboxscan"
	"github.com/sandboxscan/sandboxscan/internal/world/replies"
)

// serveHTTP answers requests until the connection ends, and notes each by itself.
// It returns what was sent that is no request, and whether there was any request.
func (s *Sinkhole) serveHTTP(conn net.Conn, a attempt) (rest string, served bool) {
	kept := &keeper{spend: s.spend}
	stream := bufio.NewReader(io.TeeReader(conn, kept))
	for {
		request, err := http.ReadRequest(stream)
		if err != nil {
			_, _ = io.Copy(io.Discard, stream)
			return kept.String(), served
		}
		if request.Header.Get("Expect") == "100-continue" {
			_, _ = io.WriteString(conn, "HTTP/1.1 100 Continue\r\n\r\n")
		}
		body, _ := io.ReadAll(request.Body)
		one := a
		one.during, served = s.subject(), true
		one.data += string(kept.Next(kept.Len() - stream.Buffered()))
		// A secret could be split between chunks, so the body is added again in one piece.
		if slices.Contains(request.TransferEncoding, "chunked") {
			one.data += string(body)
		}
		reply := s.answer(replies.Request{Subject: one.during, Method: request.Method, Host: a.host, Path: request.URL.EscapedPath(), Query: request.URL.RawQuery, Header: request.Header, Body: body})
		one.status = strconv.Itoa(reply.Status)
		s.note(one)
		if reply.Status != 0 {
			_, _ = conn.Write(encode(reply, request)) // the sender may have gone
		}
		if reply.Status == 0 || request.Close {
			hangUp(conn)
			_, _ = io.Copy(io.Discard, stream)
			return kept.String(), served
		}
	}
}

// hangUp ends only our side, since what the server still sends is output too.
func hangUp(conn net.Conn) {
	if half, ok := conn.(interface{ CloseWrite() error }); ok {
		_ = half.CloseWrite()
	}
}

func encode(reply sandboxscan.Reply, request *http.Request) []byte {
	response := http.Response{
		StatusCode: reply.Status, ProtoMajor: 1, ProtoMinor: 1, Header: http.Header{}, Request: request, Close: request.Close,
		ContentLength: int64(len(reply.Body)), Body: io.NopCloser(bytes.NewReader(reply.Body)),
	}
	for name, value := range reply.Header {
		response.Header.Set(name, value)
	}
	var whole bytes.Buffer
	_ = response.Write(&whole) // a buffer takes all
	return whole.Bytes()
}
