package sinkhole

import (
	"net/netip"
	"strings"

	"golang.org/x/net/dns/dnsmessage"
)

const dnsPort = 53

func (s *Sinkhole) resolve() {
	packet := make([]byte, 64<<10)
	untilDrained(s.network.DNS, func() error {
		n, from, err := s.network.DNS.ReadFrom(packet)
		var query dnsmessage.Message
		if err != nil || query.Unpack(packet[:n]) != nil {
			return err
		}
		reply := dnsmessage.Message{Header: dnsmessage.Header{ID: query.ID, Response: true, RecursionAvailable: true}, Questions: query.Questions}
		for _, q := range query.Questions {
			asked := strings.TrimSuffix(q.Name.String(), ".")
			name := strings.ToLower(asked)
			lookup := attempt{host: name, call: Lookup, result: Recorded}
			if asked != name {
				lookup.data = asked
			}
			if s.note(lookup); q.Type == dnsmessage.TypeA {
				reply.Answers = append(reply.Answers, dnsmessage.Resource{
					Header: dnsmessage.ResourceHeader{Name: q.Name, Class: q.Class, TTL: 3600},
					Body:   &dnsmessage.AResource{A: s.addressOf(name).As4()},
				})
			}
		}
		if packed, err := reply.Pack(); err == nil {
			_, _ = s.network.DNS.WriteTo(packed, from) // the asker may have gone
		}
		return nil
	})
}

// addressOf gives each name a loopback address of its own.
func (s *Sinkhole) addressOf(name string) netip.Addr {
	s.lock.Lock()
	defer s.lock.Unlock()
	if !s.addresses[name].IsValid() {
		n := len(s.addresses) + 1
		address := netip.AddrFrom4([4]byte{127, byte(64 + n>>16), byte(n >> 8), byte(n)})
		s.addresses[name], s.names[address] = address, name
	}
	return s.addresses[name]
}
