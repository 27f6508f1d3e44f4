package jail

import (
	"cmp"
	"errors"
	"net"
	"os"
	"strconv"

	"golang.org/x/sys/unix"
)

// The places of the descriptors that the first process hands to us. The listeners follow.
const (
	procAt = iota
	inboxAt
	tcpAt
	udpAt
	dnsAt
	listenersAt
)

// openHandles returns the descriptors to hand over, in that order.
func openHandles(o order) ([]int, error) {
	proc, procErr := unix.Open("/proc", unix.O_RDONLY|unix.O_DIRECTORY|unix.O_CLOEXEC, 0)
	// Open for writing too, or a read would end whenever no process has the pipe open.
	inbox, inboxErr := unix.Open(cmp.Or(o.Inbox, os.DevNull), unix.O_RDWR|unix.O_NONBLOCK|unix.O_CLOEXEC, 0)
	sockets, err := openNetwork(o.Ports)
	if err := cmp.Or(err, procErr, inboxErr); err != nil {
		return nil, err
	}
	return append([]int{proc, inbox}, sockets...), nil
}

// receiveHandles takes what openHandles made. If there is nothing, the answer that follows says why.
func (p *Process) receiveHandles(control *net.UnixConn, o order) error {
	count := listenersAt + len(o.Ports)
	rights := make([]byte, unix.CmsgSpace(4*count))
	_, size, _, _, err := control.ReadMsgUnix(make([]byte, 1), rights)
	if err != nil || size == 0 {
		return err
	}
	messages, err := unix.ParseSocketControlMessage(rights[:size])
	if err != nil {
		return err
	}
	fds, err := unix.ParseUnixRights(&messages[0])
	var files []*os.File
	for _, fd := range fds {
		files = append(files, os.NewFile(uintptr(fd), "socket"))
	}
	defer func() { closeAll(files...) }()
	if err != nil || len(files) != count {
		return errors.Join(err, errors.New("too many open files"))
	}
	proc, err := os.OpenRoot("/proc/self/fd/" + strconv.Itoa(fds[procAt]))
	if err != nil {
		return err
	}
	watcher := &sleepWatcher{proc: proc, open: map[string]*os.File{}}
	p.IsAsleep, p.stopWatching = watcher.isAsleep, watcher.close
	if o.Inbox != "" {
		p.Inbox, files[inboxAt] = files[inboxAt], nil
	}
	p.TCP, p.UDP, files[tcpAt], files[udpAt] = files[tcpAt], files[udpAt], nil, nil
	p.DNS, err = net.FilePacketConn(files[dnsAt])
	if err != nil {
		return err
	}
	for _, file := range files[listenersAt:] {
		listener, err := net.FileListener(file)
		if err != nil {
			return err
		}
		p.Listeners = append(p.Listeners, listener.(*net.TCPListener))
	}
	return nil
}
