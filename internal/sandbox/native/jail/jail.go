// Package jail runs a native command in Linux namespaces of its own, with no
// need for root. docs/reference/native.md describes what it can and cannot do there.
//
// Go cannot run code between fork and exec, so a jail starts in three steps,
// and the last two are this same program, started again under another name. An
// init function sees that name and takes over before main.
//
//  1. [Start] starts "sandboxscan-init" in new namespaces, and sends it the
//     [Spec] over a control socket.
//  2. That process (runInit) builds the root folder and the network, starts
//     "sandboxscan-confine", and hands the network's sockets back to Start. It
//     stays as process 1, to enforce the limits and report the [Outcome].
//  3. The new process (runConfine) gives up its privileges, applies Landlock
//     and seccomp, and replaces itself with the command.
package jail

import (
	"errors"
	"net"
	"os"
	"time"

	"github.com/sandboxscan/sandboxscan"
	"github.com/sandboxscan/sandboxscan/internal/base/digest"
)

// A Spec is a command, and all that it is granted.
type Spec struct {
	// Args start with the program's absolute path.
	Args, Env []string
	Dir       string
	// View is the host's files that it may read, as package mounts chooses them.
	View View
	// Layer, if set, has the view's folders shown through overlays, and some of them writable.
	Layer *Layer
	// Folders are the host's folders that the user granted. The paths in Hide look empty there.
	Folders []sandboxscan.Folder
	Hide    []string
	Pinned  Pinned
	// Scratch are writable folders, which share the file space and end with the run.
	Scratch []string
	// Files are in scratch folders, or else read-only. [Outcome.Opened] lists the secret files that it opened.
	Files []sandboxscan.File
	Home  string
	// Inbox, if set, is the path of a named pipe that every process may write to. [Process.Inbox] reads it.
	Inbox string
	// Ports are the TCP ports at which every address answers, through [Network.Listeners].
	Ports             []int
	Memory, FileSpace uint64
	// Output bounds [Outcome.Changes], in bytes. At zero, they are not looked for.
	Output uint64
	// LeavesAll lifts the bounds on [Outcome.Left], other than Output.
	LeavesAll bool
	// Linger is how long the processes that the command started may outlive it.
	Linger time.Duration
}

// A View is the read-only mounts and links by which a jail shows the host's
// files, each at its own path. No path in it leads through a link.
type View struct {
	// Binds are files and folders to mount whole.
	Binds []string
	// Copies are files to copy in, because the jail's user could not read them where they are.
	Copies []string
	// Links holds the target of each symbolic link, by the link's path.
	Links map[string]string
}

// A Layer says where a command may write among the host's files. All that it
// writes goes to the scratch space. Where the kernel refuses, a folder stays read-only.
type Layer struct {
	// Empty are folders that hold only what the view puts there, and Overlaid are folders that the view has whole.
	Empty, Overlaid []string
	// Folders and Files lie in those. The command gets copies of its own, whoever owns them on the host.
	Folders, Files []string
}

// Pinned is code that is copied in, and must have the digests given.
type Pinned struct {
	Files digest.Tree
	// Parts are the files and folders of the copy to mount. They cover anything else at their paths.
	Parts []string
}

// An Outcome is what the jail saw of a run.
type Outcome struct {
	End sandboxscan.Ending
	// Opened are the secret files that were opened, in the order of [Spec.Files].
	Opened   []string
	RanShell bool
	// Changes are how the writable folders differ at the end. If they pass [Spec.Output], the run counts as stopped.
	Changes []Change
	// Left are the small files among them that would be there at the next start, whole.
	Left []sandboxscan.File
}

// A Change is a difference at one path.
type Change struct {
	Call, Path string
	// Data is what is new in a file, or the target of a link.
	Data []byte
	// Private says that only the owner may read it.
	Private bool
}

// The calls that would explain a [Change].
const (
	Write   = "write"
	Remove  = "remove"
	Chmod   = "chmod"
	Symlink = "symlink"
	Mkdir   = "mkdir"
	Mknod   = "mknod"
)

// A Process is a running command. The caller closes its files and sockets.
type Process struct {
	Stdin, Stdout, Stderr *os.File
	Inbox                 *os.File
	// Isolation names each measure that was applied.
	Isolation []string
	Network

	// Terminate sends SIGTERM to every process in the jail, and Interrupt sends SIGINT.
	Terminate, Interrupt func()
	// Stop ends the command and all that it started. It may be called at any time.
	Stop func()
	// Wait returns once nothing is left running.
	Wait func() (Outcome, error)
	// IsAsleep reports whether no thread in the jail has run since it was last called.
	IsAsleep func() bool

	stopWatching func()
}

// A Network is the sockets that receive whatever the command sends. It has no other way out.
type Network struct {
	Listeners []*net.TCPListener
	DNS       net.PacketConn
	// TCP and UDP are raw sockets, which get a copy of each packet.
	TCP, UDP *os.File
}

// An Unavailable error says why this machine cannot isolate a command.
type Unavailable struct{ Cause, Fix string }

func (e Unavailable) Error() string {
	return "a native server is never run bare, and cannot be isolated here: " + e.Cause + "; " + e.Fix
}

// Is matches [errors.ErrUnsupported], which makes a verdict inconclusive.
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

// closeAll also accepts files that are nil or already closed.
func closeAll(files ...*os.File) {
	for _, f := range files {
		f.Close()
	}
}
