package jail

import (
	"encoding/binary"
	"errors"
	"fmt"

	"golang.org/x/sys/unix"
)

// openNetwork brings up a loopback device that has every IPv4 address, and
// returns the sockets of a [Network], in the order in which they are received.
func openNetwork(ports []int) (fds []int, err error) {
	const dnsPort, backlog, packetBuffer = 53, 1024, 4 << 20
	if err := claimAllAddresses(); err != nil {
		return nil, fmt.Errorf("setting up its network: %w", err)
	}
	open := func(kind, protocol int) int {
		fd, failure := unix.Socket(unix.AF_INET, kind|unix.SOCK_CLOEXEC|unix.SOCK_NONBLOCK, protocol)
		fds, err = append(fds, fd), errors.Join(err, failure)
		return fd
	}
	for _, protocol := range []int{unix.IPPROTO_TCP, unix.IPPROTO_UDP} {
		fd := open(unix.SOCK_RAW, protocol)
		err = errors.Join(err, unix.SetsockoptInt(fd, unix.SOL_SOCKET, unix.SO_RCVBUF, packetBuffer))
	}
	fd := open(unix.SOCK_DGRAM, 0)
	err = errors.Join(err, unix.Bind(fd, &unix.SockaddrInet4{Port: dnsPort}))
	for _, port := range ports {
		fd := open(unix.SOCK_STREAM, 0)
		err = errors.Join(err, unix.Bind(fd, &unix.SockaddrInet4{Port: port}), unix.Listen(fd, backlog))
	}
	if err != nil {
		return nil, fmt.Errorf("listening in its network: %w", err)
	}
	return fds, nil
}

// claimAllAddresses does "ip link set lo up; ip route add local 0.0.0.0/0 dev lo".
func claimAllAddresses() error {
	const loopback = 1 // the first device of every namespace
	fd, err := unix.Socket(unix.AF_NETLINK, unix.SOCK_RAW|unix.SOCK_CLOEXEC, unix.NETLINK_ROUTE)
	if err != nil {
		return err
	}
	defer unix.Close(fd)
	if err := netlink(fd, unix.RTM_NEWLINK, 0, unix.IfInfomsg{Index: loopback, Flags: unix.IFF_UP, Change: unix.IFF_UP}); err != nil {
		return err
	}
	type route struct {
		unix.RtMsg
		unix.RtAttr
		Device uint32
	}
	return netlink(fd, unix.RTM_NEWROUTE, unix.NLM_F_CREATE, route{
		unix.RtMsg{Family: unix.AF_INET, Table: unix.RT_TABLE_LOCAL, Protocol: unix.RTPROT_BOOT, Scope: unix.RT_SCOPE_HOST, Type: unix.RTN_LOCAL},
		unix.RtAttr{Len: unix.SizeofRtAttr + 4, Type: unix.RTA_OIF}, loopback,
	})
}

func netlink[Body any](fd int, kind, flags uint16, body Body) error {
	header := unix.NlMsghdr{Len: uint32(unix.SizeofNlMsghdr + binary.Size(body)), Type: kind, Flags: unix.NLM_F_REQUEST | unix.NLM_F_ACK | flags}
	request, err := binary.Append(nil, binary.NativeEndian, struct {
		Header unix.NlMsghdr
		Body   Body
	}{header, body})
	if err == nil {
		_, err = unix.Write(fd, request)
	}
	answer := make([]byte, 256)
	if err == nil {
		_, err = unix.Read(fd, answer)
	}
	if code := int32(binary.NativeEndian.Uint32(answer[unix.SizeofNlMsghdr:])); code != 0 {
		return unix.Errno(-code)
	}
	return err
}
