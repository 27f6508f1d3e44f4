package jail

import (
	"encoding/binary"
	"net/netip"
	"os"
)

// A Packet is TCP or UDP over IPv4. Both start with the two ports.
type Packet struct {
	From, To netip.AddrPort
	Segment  []byte
}

// ReadPacket reads from [Network.TCP] or [Network.UDP], and hands on a packet that has its ports.
func ReadPacket(socket *os.File, buffer []byte, take func(Packet)) error {
	const ipHeader, ports = 20, 4
	n, err := socket.Read(buffer)
	if start := 4 * int(buffer[0]&0xf); n >= max(start, ipHeader)+ports {
		segment := buffer[start:n]
		end := func(address, port []byte) netip.AddrPort {
			return netip.AddrPortFrom(netip.AddrFrom4([4]byte(address)), binary.BigEndian.Uint16(port))
		}
		take(Packet{end(buffer[12:], segment), end(buffer[16:], segment[2:]), segment})
	}
	return err
}

// IsRefusal knows the kernel's answer for a closed TCP port by its sequence number of 0.
func (p Packet) IsRefusal() bool {
	const flagsAt, reset = 13, 4
	return len(p.Segment) > flagsAt && p.Segment[flagsAt]&reset != 0 && binary.BigEndian.Uint32(p.Segment[4:]) == 0
}
