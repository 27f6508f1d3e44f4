// Package resolver answers a jail's DNS queries. Each name gets a loopback
// address of its own, so a connection shows which name it was meant for.
package resolver

import (
	"cmp"
	"net"
	"net/netip"
	"strings"
	"sync"

	"golang.org/x/net/dns/dnsmessage"
)

// Localhost is the address at which a server in a jail talks to itself. No name is given it.
var Localhost = netip.AddrFrom4([4]byte{127, 0, 0, 1})

// mostNames bounds the table. Beyond it, the oldest name gives up its address.
const mostNames = 1 << 18

// Names is the table of names and their addresses. Its zero value is ready, and safe for concurrent use.
type Names struct {
	lock      sync.Mutex
	names     map[netip.Addr]string
	addresses map[string]netip.Addr
	given     int
}

// AnswerOne reads one query into the buffer and answers it. A name exists if
// resolves says so, which gets the name in the case in which it was asked.
func (n *Names) AnswerOne(socket net.PacketConn, buffer []byte, resolves func(asked string) bool) error {
	size, from, err := socket.ReadFrom(buffer)
	var query dnsmessage.Message
	malformed := query.Unpack(buffer[:size])
	if err != nil || malformed != nil {
		return err // a packet that is no query is ignored
	}
	reply := dnsmessage.Message{Header: dnsmessage.Header{ID: query.ID, Response: true, RecursionAvailable: true}, Questions: query.Questions}
	for _, q := range query.Questions {
		asked := strings.TrimSuffix(q.Name.String(), ".")
		if exists := resolves(asked); !exists {
			reply.RCode = dnsmessage.RCodeNameError
		} else if q.Type == dnsmessage.TypeA {
			reply.Answers = append(reply.Answers, dnsmessage.Resource{
				Header: dnsmessage.ResourceHeader{Name: q.Name, Class: q.Class, TTL: 3600},
				Body:   &dnsmessage.AResource{A: n.addressOf(strings.ToLower(asked)).As4()},
			})
		}
	}
	if packed, err := reply.Pack(); err == nil {
		_, _ = socket.WriteTo(packed, from) // the asker may have gone
	}
	return nil
}

func (n *Names) addressOf(name string) netip.Addr {
	n.lock.Lock()
	defer n.lock.Unlock()
	if n.names == nil {
		n.names, n.addresses = map[netip.Addr]string{}, map[string]netip.Addr{}
	}
	if !n.addresses[name].IsValid() {
		i := n.given%mostNames + 1
		address := netip.AddrFrom4([4]byte{127, byte(64 + i>>16), byte(i >> 8), byte(i)})
		if old, taken := n.names[address]; taken {
			delete(n.addresses, old)
		}
		n.addresses[name], n.names[address] = address, name
		n.given++
	}
	return n.addresses[name]
}

// HostAt returns the name that was looked up for an address, or else the
// address. Unlike a Host header or a TLS name, it is where the data is going.
func (n *Names) HostAt(address netip.Addr) string {
	n.lock.Lock()
	defer n.lock.Unlock()
	return cmp.Or(n.names[address.Unmap()], address.Unmap().String())
}
