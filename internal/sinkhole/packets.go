package sinkhole

import (
	"encoding/binary"
	"net/netip"
	"os"

	"golang.org/x/net/dns/dnsmessage"
)

// A packet is TCP or UDP over IPv4. Both start with the two ports.
type packet struct {
	from, to netip.AddrPort
	segment  []byte
}

func (s *Sinkhole) sniff(socket *os.File, note func(packet)) {
	const ipHeader, ports = 20, 4
	buffer := make([]byte, 64<<10)
	untilDrained(socket, func() error {
		n, err := socket.Read(buffer)
		if start := 4 * int(buffer[0]&0xf); n >= max(start, ipHeader)+ports {
			segment := buffer[start:n]
			end := func(address, port []byte) netip.AddrPort {
				return netip.AddrPortFrom(netip.AddrFrom4([4]byte(address)), binary.BigEndian.Uint16(port))
			}
			note(packet{end(buffer[12:], segment), end(buffer[16:], segment[2:]), segment})
		}
		return err
	})
}

// noteRefusal knows the kernel's answer for a closed port by its sequence number of 0.
func (s *Sinkhole) noteRefusal(p packet) {
	const flagsAt, reset = 13, 4
	if len(p.segment) > flagsAt && p.segment[flagsAt]&reset != 0 && binary.BigEndian.Uint32(p.segment[4:]) == 0 {
		s.note(attempt{host: s.hostAt(p.from.Addr()), port: p.from.Port(), call: Connect, result: Refused})
	}
}

func (s *Sinkhole) noteDatagram(p packet) {
	const header = 8
	data := p.segment[min(header, len(p.segment)):]
	isOurs := p.from.Port() == dnsPort
	isLookup := p.to.Port() == dnsPort && p.to.Addr() == Localhost && new(dnsmessage.Message).Unpack(data) == nil
	if !isOurs && !isLookup && s.spend(len(data)) {
		s.note(attempt{host: s.hostAt(p.to.Addr()), port: p.to.Port(), call: Datagram, data: string(data), result: Recorded})
	}
}

// Localhost is the jail's own, where a server may well talk to itself.
var Localhost = netip.AddrFrom4([4]byte{127, 0, 0, 1})
