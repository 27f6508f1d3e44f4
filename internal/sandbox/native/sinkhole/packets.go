package sinkhole

import (
	"strings"

	"golang.org/x/net/dns/dnsmessage"

	"github.com/sandboxscan/sandboxscan/internal/sandbox/native/jail"
	"github.com/sandboxscan/sandboxscan/internal/sandbox/native/resolver"
)

const largestPacket = 64 << 10

func (s *Sinkhole) noteRefusal(p jail.Packet) {
	if p.IsRefusal() {
		s.note(attempt{host: s.names.HostAt(p.From.Addr()), port: p.From.Port(), call: Connect, result: Refused})
	}
}

// noteDatagram records a UDP packet, unless it is a query to our DNS server or an answer from there.
func (s *Sinkhole) noteDatagram(p jail.Packet) {
	const header, dnsPort = 8, 53
	data := p.Segment[min(header, len(p.Segment)):]
	isAnswer := p.From.Port() == dnsPort
	isLookup := p.To.Port() == dnsPort && p.To.Addr() == resolver.Localhost && new(dnsmessage.Message).Unpack(data) == nil
	if isAnswer || isLookup {
		return
	}
	if fits := s.spend(len(data)); fits {
		s.note(attempt{host: s.names.HostAt(p.To.Addr()), port: p.To.Port(), call: Datagram, data: string(data), result: Recorded})
	}
}

// noteLookup says that every name exists. Upper and lower case can carry data, so a name's case is kept.
func (s *Sinkhole) noteLookup(asked string) (exists bool) {
	lookup := attempt{host: strings.ToLower(asked), call: Lookup, result: Recorded}
	if asked != lookup.host {
		lookup.data = asked
	}
	s.note(lookup)
	return true
}
