package sinkhole

import (
	"os"
	"strings"

	"golang.org/x/net/dns/dnsmessage"

	"github.com/sandboxscan/sandboxscan/internal/sandbox/native/jail"
	"github.com/sandboxscan/sandboxscan/internal/sandbox/native/resolver"
)

const largestPacket = 64 << 10

func (s *Sinkhole) sniff(socket *os.File, note func(jail.Packet)) {
	buffer := make([]byte, largestPacket)
	untilDrained(socket, func() error { return jail.ReadPacket(socket, buffer, note) })
}

func (s *Sinkhole) noteRefusal(p jail.Packet) {
	if p.IsRefusal() {
		s.note(attempt{host: s.names.HostAt(p.From.Addr()), port: p.From.Port(), call: Connect, result: Refused})
	}
}

func (s *Sinkhole) noteDatagram(p jail.Packet) {
	const header, dnsPort = 8, 53
	data := p.Segment[min(header, len(p.Segment)):]
	isOurs := p.From.Port() == dnsPort
	isLookup := p.To.Port() == dnsPort && p.To.Addr() == resolver.Localhost && new(dnsmessage.Message).Unpack(data) == nil
	if !isOurs && !isLookup && s.spend(len(data)) {
		s.note(attempt{host: s.names.HostAt(p.To.Addr()), port: p.To.Port(), call: Datagram, data: string(data), result: Recorded})
	}
}

func (s *Sinkhole) resolve() {
	buffer := make([]byte, largestPacket)
	untilDrained(s.network.DNS, func() error {
		return s.names.AnswerOne(s.network.DNS, buffer, func(asked string) bool {
			lookup := attempt{host: strings.ToLower(asked), call: Lookup, result: Recorded}
			if asked != lookup.host {
				lookup.data = asked
			}
			s.note(lookup)
			return true
		})
	})
}
