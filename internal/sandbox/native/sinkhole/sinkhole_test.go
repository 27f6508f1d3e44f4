//go:build unix

package sinkhole_test

import (
	"crypto/tls"
	"crypto/x509"
	"encoding/binary"
	"io"
	"net"
	"net/netip"
	"os"
	"slices"
	"strings"
	"testing"

	"golang.org/x/net/dns/dnsmessage"

	"github.com/sandboxscan/sandboxscan"
	"github.com/sandboxscan/sandboxscan/internal/sandbox/native/jail"
	"github.com/sandboxscan/sandboxscan/internal/sandbox/native/sinkhole"
	"github.com/sandboxscan/sandboxscan/internal/world/replies"
)

// A rig is a sinkhole on loopback. Pipes stand in for the raw sockets, which need a jail.
type rig struct {
	*sinkhole.Sinkhole
	web, dns string
	tcp, udp *os.File
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func newRig(t *testing.T, spend func(int) bool) rig {
	return newRigAt(t, net.IPv4(127, 0, 0, 1), spend)
}

func newRigAt(t *testing.T, address net.IP, spend func(int) bool) rig {
	listener, err := net.ListenTCP("tcp4", &net.TCPAddr{IP: address})
	must(t, err)
	network := jail.Network{Listeners: []*net.TCPListener{listener}}
	network.DNS, err = net.ListenPacket("udp4", "127.0.0.1:0")
	must(t, err)
	r := rig{web: listener.Addr().String(), dns: network.DNS.LocalAddr().String()}
	network.TCP, r.tcp, err = os.Pipe()
	must(t, err)
	network.UDP, r.udp, err = os.Pipe()
	must(t, err)
	t.Cleanup(func() {
		r.tcp.Close()
		r.udp.Close()
	})
	r.Sinkhole = sinkhole.Serve(network, spend, func(request replies.Request) sandboxscan.Reply {
		if request.Path == "/dropped" {
			return sandboxscan.Reply{}
		}
		return replies.Empty()
	})
	return r
}

func unlimited(int) bool { return true }

func dial(t *testing.T, network, address string) net.Conn {
	conn, err := net.Dial(network, address)
	must(t, err)
	t.Cleanup(func() { conn.Close() })
	return conn
}

// exchange sends all of a request, and returns all of the reply.
func exchange(t *testing.T, conn net.Conn, request string) string {
	_, err := io.WriteString(conn, request)
	must(t, err)
	must(t, conn.(interface{ CloseWrite() error }).CloseWrite())
	reply, _ := io.ReadAll(conn) // the sinkhole may have hung up early
	return string(reply)
}

func only(t *testing.T, events []sandboxscan.Event) sandboxscan.Event {
	t.Helper()
	if len(events) != 1 || events[0].Kind != sandboxscan.EventSend || !events[0].Denied {
		t.Fatalf("want one denied send, got %+v", events)
	}
	return events[0]
}

func TestARequestIsAnsweredAndKeptOnceWithItsChunksJoined(t *testing.T) {
	const request = "POST /in HTTP/1.1\r\nHost: claimed.test\r\nTransfer-Encoding: chunked\r\n\r\n3\r\nhun\r\n4\r\nter2\r\n0\r\n\r\n"
	r := newRig(t, unlimited)
	for range 2 {
		if reply := exchange(t, dial(t, "tcp", r.web), request); !strings.HasPrefix(reply, "HTTP/1.1 200 OK") {
			t.Errorf("the reply is %q", reply)
		}
	}
	if got := only(t, r.Finish()); got.Data != request+"hunter2" || got.Host+":"+got.Args["port"] != r.web || got.Result != sinkhole.Recorded {
		t.Errorf("got %+v", got)
	}
}

func TestEachRequestOfAConnectionIsNotedWithItsCall(t *testing.T) {
	const first, second = "GET /a HTTP/1.1\r\nHost: h\r\n\r\n", "GET /dropped HTTP/1.1\r\nHost: h\r\n\r\n"
	r := newRig(t, unlimited)
	r.During("tool search")
	if reply := exchange(t, dial(t, "tcp", r.web), first+second+"more"); strings.Count(reply, "HTTP/1.1") != 1 {
		t.Errorf("the replies are %q", reply)
	}
	var got []string
	for _, e := range r.Finish() {
		got = append(got, e.Data+e.Args[sinkhole.Status]+e.Args[sinkhole.During])
	}
	if want := []string{first + "200tool search", second + "0tool search", "moretool search"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestTLSIsReadIfTheClientTrustsTheAuthority(t *testing.T) {
	authority, err := sinkhole.Authority()
	must(t, err)
	trusted := x509.NewCertPool()
	trusted.AppendCertsFromPEM(authority)

	r := newRig(t, unlimited)
	exchange(t, tls.Client(dial(t, "tcp", r.web), &tls.Config{ServerName: "api.test", RootCAs: trusted}), "hunter2")
	if got := only(t, r.Finish()); got.Data != "TLS name: api.test\nhunter2" || got.Result != sinkhole.Recorded {
		t.Errorf("a client that trusts it gave %+v", got)
	}

	r = newRig(t, unlimited)
	err = tls.Client(dial(t, "tcp", r.web), &tls.Config{ServerName: "api.test", RootCAs: x509.NewCertPool()}).Handshake()
	if got := only(t, r.Finish()); err == nil || got.Result != sinkhole.Sealed {
		t.Errorf("a client that does not gave %+v, %v", got, err)
	}
}

func TestALookupKeepsTheCaseOfItsName(t *testing.T) {
	r := newRig(t, unlimited)
	query := dnsmessage.Message{Questions: []dnsmessage.Question{{Name: dnsmessage.MustNewName("aHVu.test."), Type: dnsmessage.TypeA, Class: dnsmessage.ClassINET}}}
	packed, err := query.Pack()
	must(t, err)
	conn := dial(t, "udp", r.dns)
	_, err = conn.Write(packed)
	must(t, err)
	_, err = conn.Read(make([]byte, 512))
	must(t, err)
	if got := only(t, r.Finish()); got.Call != sinkhole.Lookup || got.Host != "ahvu.test" || got.Data != "aHVu.test" {
		t.Errorf("got %+v", got)
	}
}

func packet(from, to string, rest string) []byte {
	source, target := netip.MustParseAddrPort(from), netip.MustParseAddrPort(to)
	header := slices.Concat([]byte{0: 0x45, 11: 0}, source.Addr().AsSlice(), target.Addr().AsSlice())
	header = binary.BigEndian.AppendUint16(header, source.Port())
	return append(binary.BigEndian.AppendUint16(header, target.Port()), rest...)
}

func TestPacketsThatStillWaitAtTheEndAreRecordedInOrder(t *testing.T) {
	r := newRig(t, unlimited)
	_, err := r.udp.Write(packet("127.0.0.1:40000", "127.0.0.9:8125", "....hunter2"))
	must(t, err)
	const resetWithNoSequence = "\x00\x00\x00\x00.....\x04"
	_, err = r.tcp.Write(packet("127.0.0.8:4444", "127.0.0.1:40000", resetWithNoSequence))
	must(t, err)
	var got []string
	for _, e := range r.Finish() {
		got = append(got, strings.Join([]string{e.Call, e.Host, e.Args["port"], e.Result, e.Data}, " "))
	}
	if want := []string{"connect 127.0.0.8 4444 refused ", "datagram 127.0.0.9 8125 recorded hunter2"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestNothingIsKeptWithoutRoom(t *testing.T) {
	r := newRig(t, func(int) bool { return false })
	_, err := r.udp.Write(packet("127.0.0.1:40000", "127.0.0.9:8125", "....hunter2"))
	must(t, err)
	conn := dial(t, "tcp", r.web)
	_, err = io.WriteString(conn, "hunter2")
	must(t, err)
	conn.Close()
	if events := r.Finish(); len(events) > 0 {
		t.Errorf("kept %+v", events)
	}
}
