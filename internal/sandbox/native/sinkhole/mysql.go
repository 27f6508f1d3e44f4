package sinkhole

import (
	"crypto/rand"
	"crypto/rsa"
	"crypto/sha1"
	"crypto/x509"
	"encoding/binary"
	"encoding/pem"
	"math"
	"regexp"
	"strings"
	"sync"
)

const (
	// mySalt never changes, so a scrambled password depends on the password alone.
	mySalt   = "q7Lw2Zr9Kd4Vx1Nb6Tf3"
	myPlugin = "caching_sha2_password\x00"
	myOK     = "\x00\x00\x00\x02\x00\x00\x00"
	myEnd    = "\xfe\x00\x00\x02\x00"
	myError  = "\xff\x76\x04#42000" + failure

	// The capabilities that we look at, and all that we offer: those of version 4.1, TLS, plugins and attributes.
	myTLS, myPlugins, myOffer = 1 << 11, 1 << 19, 0x003f_aa0f
)

func littleEndian(n int) string { return string(binary.LittleEndian.AppendUint32(nil, uint32(n))) }

// A mySession numbers the packets on a wire.
type mySession struct {
	*wire
	next byte
}

func (m *mySession) receive() string {
	header := m.take(4)
	if m.broken {
		return ""
	}
	m.next = header[3] + 1
	return m.take(int(binary.LittleEndian.Uint32([]byte(header)) & 0xffffff))
}

func (m *mySession) send(packets ...string) {
	for _, packet := range packets {
		m.say(littleEndian(len(packet)|int(m.next)<<24) + packet)
		m.next++
	}
}

func (w *wire) serveMySQL() {
	const quit, useDatabase, query, ping, prepare, execute, longData, closeStatement, resetStatement, reset = 1, 2, 3, 14, 22, 23, 24, 25, 26, 31
	m := &mySession{wire: w}
	if loggedIn := m.login(); !loggedIn {
		return
	}
	for prepared := 0; ; {
		packet := m.receive()
		if packet == "" {
			return
		}
		command, sql := packet[0], packet[1:]
		if command == quit && sql == "" {
			m.forget(5)
			return
		}
		m.flush()
		switch {
		case command == longData, command == closeStatement:
		case command == useDatabase, command == ping, command == resetStatement, command == reset, command == query && isRoutine(sql):
			m.send(myOK)
		case command == prepare: // which must work for the values to be sent
			prepared++
			m.prepare(prepared, min(strings.Count(sql, "?"), 1000))
		default:
			m.send(myError)
		}
	}
}

func (m *mySession) prepare(id, parameters int) {
	const text = "\x03def\x00\x00\x00\x01?\x00\x0c\x3f\x00\x00\x00\x00\x00\xfd\x00\x00\x00\x00\x00"
	m.send("\x00" + littleEndian(id) + littleEndian(parameters<<16) + "\x00\x00\x00")
	for range parameters {
		m.send(text)
	}
	if parameters > 0 {
		m.send(myEnd)
	}
}

// Without TLS these drivers end the connection sooner than fetch a key, unless they are told to.
var fetchesNoKey = regexp.MustCompile(`(?i)_client_name.(node|mysql connector/j)`)

// myProcessID matches the attribute that differs from run to run, and the length of all attributes.
var myProcessID = regexp.MustCompile(`(?s)(_password\x00).(.*\x04_pid).\d{1,7}`)

// login accepts any password. It asks for the password itself where the client is likely to give it.
func (m *mySession) login() bool {
	const fixedPart, fastAuth, fullAuth = 32, "\x01\x03", "\x01\x04"
	offer := littleEndian(myOffer)
	m.send("\x0a8.0.40\x00" + littleEndian(1) + mySalt[:8] + "\x00" + offer[:2] + "\xff\x02\x00" + offer[2:] + "\x15" + strings.Repeat("\x00", 10) + mySalt[8:] + "\x00" + myPlugin)
	// A client that was only slow to speak is no MySQL client.
	if header, _ := m.buffer.Peek(4); len(header) == 4 && header[3] != m.next {
		m.protocol = ""
		m.take(math.MaxInt)
		return false
	}
	response := m.receive()
	if len(response) == fixedPart && binary.LittleEndian.Uint32([]byte(response))&myTLS != 0 {
		m.startTLS()
		response = m.receive()
	}
	if len(response) <= fixedPart {
		return false
	}
	if steady := myProcessID.ReplaceAllString(response, "$1$2"); steady != response {
		m.forget(4 + len(response))
		m.reveal(steady)
	}
	_, scramble, _ := strings.Cut(response[fixedPart:], "\x00") // after the user's name
	hasPassword, hasPlugins := !strings.HasPrefix(scramble, "\x00"), binary.LittleEndian.Uint32([]byte(response))&myPlugins != 0
	willTell := m.secure || strings.Contains(response, "_client_name") && !fetchesNoKey.MatchString(response) && !m.keyRefused.Load()
	usesPlugin := strings.Contains(response, myPlugin)
	switch {
	case hasPassword && hasPlugins && willTell:
		if !usesPlugin {
			m.send("\xfe" + myPlugin + mySalt + "\x00")
			m.receive()
		}
		m.send(fullAuth)
		m.receivePassword()
	case hasPassword && usesPlugin:
		m.send(fastAuth)
	}
	m.flush()
	m.send(myOK)
	return true
}

var myKey = sync.OnceValues(func() (*rsa.PrivateKey, error) { return rsa.GenerateKey(rand.Reader, 2048) })

// receivePassword reads a password that comes in the clear, or else under our key.
func (m *mySession) receivePassword() {
	const asksForKey = "\x02"
	if answer := m.receive(); answer != asksForKey {
		m.keyRefused.CompareAndSwap(false, m.broken)
		return
	}
	key, err := myKey()
	if err != nil {
		return
	}
	public, _ := x509.MarshalPKIXPublicKey(key.Public()) // which knows RSA
	m.send("\x01" + string(pem.EncodeToMemory(&pem.Block{Type: "PUBLIC KEY", Bytes: public})))
	sealed := m.receive()
	password, err := rsa.DecryptOAEP(sha1.New(), nil, key, []byte(sealed), nil)
	if err != nil {
		m.keyRefused.Store(true)
		return
	}
	for i := range password {
		password[i] ^= mySalt[i%len(mySalt)]
	}
	m.forget(len(sealed)) // which differs each time
	m.reveal(strings.TrimSuffix(string(password), "\x00"))
}
