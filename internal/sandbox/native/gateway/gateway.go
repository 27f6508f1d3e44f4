// Package gateway is the only way out of a jail's network. It resolves the
// names that were granted, and carries TCP connections to them unread.
package gateway

import (
	"context"
	"errors"
	"io"
	"net"
	"net/netip"
	"slices"
	"strconv"
	"strings"
	"sync"
	"syscall"
	"time"

	"github.com/sandboxscan/sandboxscan/internal/sandbox/native/jail"
	"github.com/sandboxscan/sandboxscan/internal/sandbox/native/resolver"
)

type gateway struct {
	hosts  []Host
	names  resolver.Names
	denied func(host string)
}

// Serve answers until the context ends, and then closes the network. It tells
// denied of each name, or name and port, that it turns away.
func Serve(ctx context.Context, network jail.Network, hosts []Host, denied func(host string)) {
	const longestQuery, longestHeaders = 4096, 120
	g := &gateway{hosts: hosts, denied: denied}
	context.AfterFunc(ctx, network.Close)
	network.UDP.Close()
	query, headers := make([]byte, longestQuery), make([]byte, longestHeaders)
	go untilError(func() error { return g.names.AnswerOne(network.DNS, query, g.resolves) })
	go untilError(func() error { return jail.ReadPacket(network.TCP, headers, g.noteRefusal) })
	for _, listener := range network.Listeners {
		go g.accept(ctx, listener)
	}
}

func untilError(step func() error) {
	for {
		if err := step(); err != nil {
			return
		}
	}
}

func (g *gateway) resolves(asked string) bool {
	granted := slices.ContainsFunc(g.hosts, func(h Host) bool { return h.covers(strings.ToLower(asked)) })
	if !granted {
		g.denied(asked)
	}
	return granted
}

// noteRefusal reports a try at a port where nothing listens, which accept never sees.
func (g *gateway) noteRefusal(p jail.Packet) {
	if p.IsRefusal() && !g.grants(p.From) {
		g.denied(g.target(p.From))
	}
}

func (g *gateway) grants(to netip.AddrPort) bool {
	name := g.names.HostAt(to.Addr())
	return slices.ContainsFunc(g.hosts, func(h Host) bool { return h.covers(name) && slices.Contains(h.ports, int(to.Port())) })
}

func (g *gateway) target(to netip.AddrPort) string {
	return net.JoinHostPort(g.names.HostAt(to.Addr()), strconv.Itoa(int(to.Port())))
}

func (g *gateway) accept(ctx context.Context, listener *net.TCPListener) {
	const mostAtOnce = 128
	for room := make(chan struct{}, mostAtOnce); ctx.Err() == nil; {
		room <- struct{}{}
		inside, err := listener.AcceptTCP()
		if err != nil {
			<-room
			time.Sleep(100 * time.Millisecond) // we may be out of descriptors for now
			continue
		}
		go func() {
			defer func() { <-room }()
			defer inside.Close()
			g.carry(ctx, inside)
		}()
	}
}

var errInside = errors.New("the name leads to this machine or its link")

// carry connects a connection from the jail to the real host that it was meant for.
func (g *gateway) carry(ctx context.Context, inside *net.TCPConn) {
	to := inside.LocalAddr().(*net.TCPAddr).AddrPort()
	name, target := g.names.HostAt(to.Addr()), g.target(to)
	if !g.grants(to) {
		g.denied(target)
		return
	}
	dialer := net.Dialer{Timeout: 30 * time.Second, Control: func(_, address string, _ syscall.RawConn) error {
		if resolved, err := netip.ParseAddrPort(address); err != nil || !mayLeadTo(name, resolved.Addr()) {
			return errInside
		}
		return nil
	}}
	outside, err := dialer.DialContext(ctx, "tcp", target)
	if errors.Is(err, errInside) {
		g.denied(target)
	}
	if err == nil {
		defer outside.Close()
		defer context.AfterFunc(ctx, func() { outside.Close() })()
		join(inside, outside.(*net.TCPConn))
	}
}

// join copies both ways until both have ended.
func join(a, b *net.TCPConn) {
	var copying sync.WaitGroup
	for _, ends := range [][2]*net.TCPConn{{a, b}, {b, a}} {
		copying.Go(func() {
			if _, err := io.Copy(ends[0], ends[1]); err != nil {
				ends[0].Close() // or the other way would wait for ever
			}
			_ = ends[0].CloseWrite() // it may be closed already
		})
	}
	copying.Wait()
}
