package jail

import (
	"encoding/binary"
	"net/netip"
	"os"
)

// A Packet is TCP or UDP over IPv4. The Segment of either starts with the two ports.
type Packet struct {
	From, To netip.AddrPort
	Segment  []byte
}

// ReadPacket reads one packet from [Network.TCP] or [Network.UDP], and gives it
// to take unless it is too short to hold its ports.
func ReadPacket(socket *os.File, buffer []byte, take func(Packet)) error {
	const ipHeader, ports = 20, 4
	n, err := socket.Read(buffer)
	start := 4 * int(buffer[0]&0xf) // the length of its IP header
	if n >= max(start, ipHeader)+ports {
		segment := buffer[start:n]
		end := func(address, port []byte) netip.AddrPort {
			return netip.AddrPortFrom(netip.AddrFrom4([4]byte(address)), binary.BigEndian.Uint16(port))
		}
		take(Packet{end(buffer[12:], segment), end(buffer[16:], segment[2:]), segment})
	}
	return err
}

// IsRefusal reports whether a TCP packet is the kernel's answer for a closed
// port: a reset whose sequence number is 0.
func (p Packet) IsRefusal() bool {
	const flagsAt, reset = 13, 4
	return len(p.Segment) > flagsAt && p.Segment[flagsAt]&reset != 0 && binary.BigEndian.Uint32(p.Segment[4:]) == 0
}
