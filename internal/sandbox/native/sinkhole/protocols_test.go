//go:build unix

package sinkhole_test

import (
	"bufio"
	"crypto/rand"
	"crypto/rsa"
	"crypto/sha1"
	"crypto/subtle"
	"crypto/tls"
	"crypto/x509"
	"encoding/binary"
	"encoding/pem"
	"errors"
	"io"
	"net"
	"net/smtp"
	"runtime"
	"slices"
	"strings"
	"testing"

	"golang.org/x/net/dns/dnsmessage"

	"github.com/sandboxscan/sandboxscan"
	"github.com/sandboxscan/sandboxscan/internal/sandbox/native/sinkhole"
	"github.com/sandboxscan/sandboxscan/internal/testing/wasmtest"
)

func trusting(t *testing.T, host string) *tls.Config {
	authority, err := sinkhole.Authority()
	must(t, err)
	config := &tls.Config{ServerName: host, RootCAs: x509.NewCertPool()}
	config.RootCAs.AppendCertsFromPEM(authority)
	return config
}

// rigFor returns a rig that listens at the address that it gives to a host.
func rigFor(t *testing.T, host string) rig {
	const firstAddress = "127.64.0.1"
	probe, err := net.Listen("tcp4", firstAddress+":0")
	if err != nil {
		wasmtest.Lacks(t, "needs all of 127.0.0.0/8 on loopback")
	}
	probe.Close()
	r := newRigAt(t, net.ParseIP(firstAddress), unlimited)
	query := dnsmessage.Message{Questions: []dnsmessage.Question{{Name: dnsmessage.MustNewName(host + "."), Type: dnsmessage.TypeA, Class: dnsmessage.ClassINET}}}
	packed, err := query.Pack()
	must(t, err)
	conn := dial(t, "udp", r.dns)
	_, err = conn.Write(packed)
	must(t, err)
	_, err = conn.Read(make([]byte, 512))
	must(t, err)
	return r
}

// wantSent checks that one event of a protocol holds all the parts.
func wantSent(t *testing.T, events []sandboxscan.Event, protocol, during string, parts ...string) {
	t.Helper()
	if !slices.ContainsFunc(events, func(e sandboxscan.Event) bool {
		lacks := func(part string) bool { return !strings.Contains(e.Data, part) }
		return e.Args[sinkhole.Protocol] == protocol && e.Args[sinkhole.During] == during && !slices.ContainsFunc(parts, lacks)
	}) {
		t.Errorf("no %s event during %q has %q: %+v", protocol, during, parts, events)
	}
}

func pgMessage(kind, body string) string {
	return kind + string(binary.BigEndian.AppendUint32(nil, uint32(len(body)+4))) + body
}

func TestPostgreSQLGivesItsPasswordAndItsQueriesFail(t *testing.T) {
	r := newRig(t, unlimited)
	conn := dial(t, "tcp", r.web)
	_, err := io.WriteString(conn, pgMessage("", "\x04\xd2\x16\x2f"))
	must(t, err)
	_, err = conn.Read(make([]byte, 1))
	must(t, err)
	reply := exchange(t, tls.Client(conn, trusting(t, "db.test")), pgMessage("", "\x00\x03\x00\x00user\x00ann\x00\x00")+pgMessage("p", "hunter2\x00")+
		pgMessage("Q", "BEGIN\x00")+pgMessage("P", "\x00SELECT $1\x00\x00\x00")+pgMessage("B", "\x00\x00\x00\x00\x00\x01\x00\x00\x00\x05value\x00\x00")+
		pgMessage("E", "\x00\x00\x00\x00\x00")+pgMessage("E", "\x00\x00\x00\x00\x00")+pgMessage("S", "")+pgMessage("Q", "ROLLBACK; DROP TABLE t\x00"))
	kinds := ""
	for ; reply != ""; reply = reply[1+binary.BigEndian.Uint32([]byte(reply[1:])):] {
		kinds += strings.Trim(reply[:1], "S")
	}
	if want := "RRKZ" + "CZ" + "12EZ" + "EZ"; kinds != want {
		t.Errorf("the answers are %s, want %s", kinds, want)
	}
	events := r.Finish()
	wantSent(t, events, "postgresql", "", "ann", "hunter2")
	wantSent(t, events, "postgresql", "", "SELECT $1", "value")
}

func TestRedisBecomesReadyAndThenFails(t *testing.T) {
	r := newRig(t, unlimited)
	conn := dial(t, "tcp", r.web)
	_, err := io.WriteString(conn, "*2\r\n$4\r\nauth\r\n$7\r\nhunter2\r\n")
	must(t, err)
	_, err = io.ReadFull(conn, make([]byte, len("+OK\r\n")))
	must(t, err)
	for !r.IsQuiet() { // an open connection is no work
		runtime.Gosched()
	}
	r.During("tool get")
	if reply := exchange(t, conn, "PING\r\n*2\r\n$3\r\nGET\r\n$1\r\nk\r\n*1\r\n$-7\r\nsmuggled"); !strings.HasPrefix(reply, "+PONG\r\n-ERR ") {
		t.Errorf("the replies are %q", reply)
	}
	events := r.Finish()
	wantSent(t, events, "redis", "", "hunter2")
	wantSent(t, events, "redis", "tool get", "GET")
	wantSent(t, events, "redis", "tool get", "smuggled")
}

func TestMailIsAcceptedAndDecoded(t *testing.T) {
	r := rigFor(t, "smtp.test")
	client, err := smtp.NewClient(dial(t, "tcp", r.web), "smtp.test")
	must(t, err)
	must(t, client.StartTLS(trusting(t, "smtp.test")))
	must(t, client.Auth(smtp.PlainAuth("", "ann", "hunter2", "smtp.test")))
	r.During("tool send")
	must(t, client.Mail("ann@a.test"))
	must(t, client.Rcpt("hidden@b.test"))
	text, err := client.Data()
	must(t, err)
	_, err = io.WriteString(text, "Content-Type: multipart/mixed; boundary=b\n\n--b\nContent-Transfer-Encoding: quoted-printable\n\nbro=\nken\n--b--\n")
	must(t, errors.Join(err, text.Close(), client.Quit()))
	events := r.Finish()
	wantSent(t, events, "smtp", "", "hunter2")
	wantSent(t, events, "smtp", "tool send", "hidden@b.test", "broken")
}

func TestHTTPIsServedWhereAGreetingWasDue(t *testing.T) {
	r := rigFor(t, "mysql.test")
	// The client must speak at once, so a busy machine gets more tries, each with a sinkhole that has greeted nobody.
	for try := 0; !strings.HasPrefix(exchange(t, dial(t, "tcp", r.web), "GET / HTTP/1.1\r\nHost: h\r\n\r\n"), "HTTP/1.1 200"); try++ {
		if try == 10 {
			t.Fatal("it always spoke first")
		}
		r.Finish()
		r = rigFor(t, "mysql.test")
	}
	r.Finish()
}

// mySQLLogin plays a client up to a failed query, and returns what was recorded.
func mySQLLogin(t *testing.T, r rig, driver string) []sandboxscan.Event {
	conn := dial(t, "tcp", r.web)
	input := bufio.NewReader(conn)
	receive := func() string {
		var header uint32
		must(t, binary.Read(input, binary.LittleEndian, &header))
		packet := make([]byte, header&0xffffff)
		_, err := io.ReadFull(input, packet)
		must(t, err)
		return string(packet)
	}
	ask := func(number uint32, packet string) string {
		_, err := conn.Write(append(binary.LittleEndian.AppendUint32(nil, number<<24|uint32(len(packet))), packet...))
		must(t, err)
		return receive()
	}
	_, greeting, _ := strings.Cut(receive(), "\x00")
	salt := greeting[4:12] + greeting[31:43]
	answer := ask(1, "\x00\x82\x18\x00"+strings.Repeat("\x00", 28)+"ann\x00\x08scramblecaching_sha2_password\x00\x20\x0c_client_name\x07"+driver)
	if answer == "\x01\x04" {
		block, _ := pem.Decode([]byte(ask(3, "\x02")[1:]))
		key, err := x509.ParsePKIXPublicKey(block.Bytes)
		must(t, err)
		password := []byte("hunter2\x00")
		subtle.XORBytes(password, password, []byte(salt))
		sealed, err := rsa.EncryptOAEP(sha1.New(), rand.Reader, key.(*rsa.PublicKey), password, nil)
		must(t, err)
		answer = ask(5, string(sealed))
	} else {
		answer = receive()
	}
	if begun, selected := ask(0, "\x03BEGIN"), ask(0, "\x03SELECT a FROM b"); answer[0] != 0 || begun[0] != 0 || selected[0] != 0xff {
		t.Errorf("the answers are %q, %q and %q", answer, begun, selected)
	}
	conn.Close()
	return r.Finish()
}

func TestMySQLGivesItsPasswordTheSameWayEachTime(t *testing.T) {
	first, second := mySQLLogin(t, rigFor(t, "mysql.test"), "pymysql"), mySQLLogin(t, rigFor(t, "mysql.test"), "pymysql")
	wantSent(t, first, "mysql", "", "ann", "hunter2")
	if !slices.EqualFunc(first, second, func(a, b sandboxscan.Event) bool { return a.Data == b.Data }) {
		t.Errorf("one login gave %+v, and the next %+v", first, second)
	}
}

func TestASilentClientIsGreetedAtAnyPort(t *testing.T) {
	wantSent(t, mySQLLogin(t, newRig(t, unlimited), "Node-my"), "mysql", "", "scramble")
}
