// Package jail runs a native command in Linux namespaces of its own, with no
// need for root. docs/native.md describes what it can and cannot do there.
//
// The jail's first process is this very program, started again under another
// name, which init below turns aside before main.
package jail

import (
	"errors"
	"net"
	"os"

	"github.com/sandboxscan/sandboxscan"
	"github.com/sandboxscan/sandboxscan/internal/base/digest"
)

// A Spec is a command, and all that it is granted.
type Spec struct {
	// Args start with the program's absolute path.
	Args, Env []string
	Dir       string
	// View is what it sees of the host, read-only and at the same paths.
	View View
	// Folders are real ones of the host, at the same paths, but for the paths in Hide.
	Folders []sandboxscan.Folder
	Hide    []string
	Pinned  Pinned
	// Scratch are writable folders, which share the file space and end with the run.
	Scratch []string
	// Files are in scratch folders, or else read-only. Opening a secret one is noticed.
	Files []sandboxscan.File
	Home  string
	// Ports are those at which any address answers, through [Process.Listeners].
	Ports             []int
	Memory, FileSpace uint64
}

// A View is a part of the host's files. No path in it leads through a link.
type View struct {
	Binds []string
	// Copies are files that the jail's user could not read where they are.
	Copies []string
	// Links are by path.
	Links map[string]string
}

// Pinned is code that is copied in, and must have the digests given.
type Pinned struct {
	Files digest.Tree
	// Parts are the files and folders of the copy to show, over all else.
	Parts []string
}

// An Outcome is what the jail saw of a run.
type Outcome struct {
	End sandboxscan.Ending
	// Opened are the secret files that were, in the order of [Spec.Files].
	Opened   []string
	RanShell bool
	// Home holds the small files that were in it at the end.
	Home []sandboxscan.File
}

// A Process is a running command. The caller closes its files and sockets.
type Process struct {
	Stdin, Stdout, Stderr *os.File
	// Isolation names each measure that was applied.
	Isolation []string
	Network

	terminate, stop func()
	wait            func() (Outcome, error)
}

// A Network is our end of the jail's own, which leads nowhere else.
type Network struct {
	Listeners []*net.TCPListener
	DNS       net.PacketConn
	// TCP and UDP get a copy of each packet.
	TCP, UDP *os.File
}

// Terminate sends SIGTERM to all in the jail.
func (p *Process) Terminate() { p.terminate() }

// Stop ends the command and all that it started. It may be called at any time.
func (p *Process) Stop() { p.stop() }

// Wait returns once nothing is left running.
func (p *Process) Wait() (Outcome, error) { return p.wait() }

// An Unavailable error says why this machine cannot isolate a command.
type Unavailable struct{ Cause, Fix string }

func (e Unavailable) Error() string {
	return "a native server is never run bare, and cannot be isolated here: " + e.Cause + "; " + e.Fix
}

// Is makes it a reason for an inconclusive verdict.
func (Unavailable) Is(target error) bool { return target == errors.ErrUnsupported }

// Close closes every socket.
func (n Network) Close() {
	for _, l := range n.Listeners {
		l.Close()
	}
	if n.DNS != nil {
		n.DNS.Close()
	}
	closeAll(n.TCP, n.UDP)
}

// closeAll takes files that are nil, or closed already, too.
func closeAll(files ...*os.File) {
	for _, f := range files {
		f.Close()
	}
}
