package jail

import (
	"cmp"
	"encoding/gob"
	"errors"
	"fmt"
	"net"
	"os"
	"os/exec"
	"strings"
	"sync"
	"syscall"
	"time"

	"golang.org/x/sys/unix"
)

const (
	self = "/proc/self/exe"
	// The names under which this program is started again. See the package comment.
	initName, confineName = "sandboxscan-init", "sandboxscan-confine"
	// controlFD is the descriptor on which each of those two talks to its parent.
	controlFD = 3
)

func init() {
	if len(os.Args) == 1 && os.Args[0] == initName && os.Getpid() == 1 {
		runInit()
	}
	if len(os.Args) == 1 && os.Args[0] == confineName && os.Getppid() == 1 {
		runConfine()
	}
}

// started is how a child tells its parent whether the command is running.
type started struct {
	Isolation []string
	// SetUp is a failure to isolate, and Exec a failure to start the command.
	SetUp, Exec string
}

// RunsAsStranger reports whether the command would run as the user nobody, and
// so be unable to read our private files. It does if we are root and that user
// exists in our namespace, since the command must not own root's files.
var RunsAsStranger = sync.OnceValue(func() bool {
	mapping, _ := os.ReadFile("/proc/self/uid_map")
	for line := range strings.Lines(string(mapping)) {
		var inside, outside, count int64
		_, err := fmt.Sscan(line, &inside, &outside, &count)
		if err == nil && inside == 0 && count > nobody {
			return os.Geteuid() == 0
		}
	}
	return false
})

// Start returns once the command is running, confined. If our process dies, so does everything in the jail.
func Start(spec Spec) (p *Process, err error) {
	var ours, theirs [4]*os.File // the three streams, and the control socket
	defer func() {
		closeAll(theirs[:]...)
		if err != nil {
			closeAll(ours[:]...)
		}
	}()
	var failures [4]error
	theirs[0], ours[0], failures[0] = os.Pipe()
	ours[1], theirs[1], failures[1] = os.Pipe()
	ours[2], theirs[2], failures[2] = os.Pipe()
	ours[controlFD], theirs[controlFD], failures[controlFD] = socketPair()
	if err := cmp.Or(failures[:]...); err != nil {
		return nil, err
	}
	conn, err := net.FileConn(ours[controlFD])
	ours[controlFD].Close()
	if err != nil {
		return nil, err
	}
	control := conn.(*net.UnixConn)
	// A command that is granted the host's folders needs our own user's rights in them.
	o := order{Spec: spec, Stranger: RunsAsStranger() && len(spec.Folders) == 0}
	first := &exec.Cmd{
		Path: self, Args: []string{initName}, Env: []string{"GOMAXPROCS=1"}, SysProcAttr: namespaces(o.Stranger),
		Stdin: theirs[0], Stdout: theirs[1], Stderr: theirs[2], ExtraFiles: theirs[controlFD:],
	}
	if err := first.Start(); err != nil {
		control.Close()
		return nil, unavailable(fmt.Sprintf("user namespaces were refused (%v)", errors.Unwrap(err)))
	}
	closeAll(theirs[:]...)
	p = &Process{Stdin: ours[0], Stdout: ours[1], Stderr: ours[2]}
	process := p
	reap := func() {
		if process.stopWatching != nil {
			process.stopWatching()
		}
		control.Close()
		_ = first.Process.Kill() // which takes the whole namespace with it
		_ = first.Wait()
	}

	answers := gob.NewDecoder(control)
	if err := p.handshake(control, answers, o); err != nil {
		reap()
		p.Network.Close()
		p.Inbox.Close()
		return nil, err
	}
	// The first process takes a byte for a signal, and the end of its input for Stop.
	p.Terminate = func() { _, _ = control.Write([]byte{byte(syscall.SIGTERM)}) }
	p.Interrupt = func() { _, _ = control.Write([]byte{byte(syscall.SIGINT)}) }
	p.Stop = func() {
		const grace = 10 * time.Second
		_ = errors.Join(control.CloseWrite(), control.SetReadDeadline(time.Now().Add(grace))) // it may be over already
	}
	p.Wait = sync.OnceValues(func() (outcome Outcome, err error) {
		defer reap()
		if err := answers.Decode(&outcome); err != nil {
			return outcome, fmt.Errorf("the sandbox ended without a report: %w", err)
		}
		return outcome, nil
	})
	return p, nil
}

// handshake sends the order, and receives the network and the news of the command's start.
func (p *Process) handshake(control *net.UnixConn, answers *gob.Decoder, o order) error {
	var answer started
	err := gob.NewEncoder(control).Encode(o)
	if err == nil {
		err = p.receiveHandles(control, o)
	}
	if err == nil {
		err = answers.Decode(&answer)
	}
	p.Isolation = answer.Isolation
	switch {
	case err != nil:
		return fmt.Errorf("the sandbox did not start: %w", err)
	case strings.Contains(answer.SetUp, hostRoot+"/"):
		return fmt.Errorf("a file cannot be shown to the server: %s", strings.ReplaceAll(answer.SetUp, hostRoot+"/", "/"))
	case answer.SetUp != "":
		return unavailable(answer.SetUp)
	case answer.Exec != "":
		return fmt.Errorf("%s does not start in the sandbox: %s; if it needs files from elsewhere, add them with --mount (the guard's --read)", o.Args[0], answer.Exec)
	}
	return nil
}

// An order is what a child is told by its parent.
type order struct {
	Spec
	// Stranger says that the command's user is not that of the first process.
	Stranger bool
	// Overlaid says that every folder of the host is shown through an overlay, where no socket or pipe leads to the host.
	Overlaid bool
}

func namespaces(stranger bool) *syscall.SysProcAttr {
	mappings := func(ours int) []syscall.SysProcIDMap {
		if stranger {
			// insideUser and nobody swap ids. Every lower id maps to itself, so that
			// the first process can reach any user's files.
			return []syscall.SysProcIDMap{
				{Size: insideUser}, {ContainerID: insideUser, HostID: nobody, Size: 1}, {ContainerID: nobody, HostID: insideUser, Size: 1},
				{ContainerID: insideUser + 1, HostID: insideUser + 1, Size: nobody - insideUser - 1},
			}
		}
		return []syscall.SysProcIDMap{{ContainerID: insideUser, HostID: ours, Size: 1}}
	}
	return &syscall.SysProcAttr{
		Cloneflags:  unix.CLONE_NEWUSER | unix.CLONE_NEWNS | unix.CLONE_NEWPID | unix.CLONE_NEWNET | unix.CLONE_NEWIPC | unix.CLONE_NEWUTS,
		UidMappings: mappings(os.Geteuid()), GidMappings: mappings(os.Getegid()), GidMappingsEnableSetgroups: stranger,
		AmbientCaps: []uintptr{
			unix.CAP_SYS_ADMIN, unix.CAP_NET_ADMIN, unix.CAP_NET_RAW, unix.CAP_NET_BIND_SERVICE,
			unix.CAP_SETPCAP, unix.CAP_SYS_PTRACE, unix.CAP_DAC_OVERRIDE,
		},
		Setsid: true, // so that it has no terminal to type into
	}
}

func socketPair() (ours, theirs *os.File, err error) {
	fds, err := unix.Socketpair(unix.AF_UNIX, unix.SOCK_STREAM|unix.SOCK_CLOEXEC, 0)
	if err != nil {
		return nil, nil, err
	}
	return os.NewFile(uintptr(fds[0]), "control"), os.NewFile(uintptr(fds[1]), "control"), nil
}

// unavailable names the setting that is most likely in the way.
func unavailable(cause string) Unavailable {
	for _, setting := range []struct{ name, forbids, allows string }{
		{"kernel.apparmor_restrict_unprivileged_userns", "1", "0"},
		{"kernel.unprivileged_userns_clone", "0", "1"},
		{"user.max_user_namespaces", "0", "10000"},
	} {
		if value, _ := os.ReadFile("/proc/sys/" + strings.ReplaceAll(setting.name, ".", "/")); strings.TrimSpace(string(value)) == setting.forbids {
			return Unavailable{cause, fmt.Sprintf("allow them with: sudo sysctl %s=%s", setting.name, setting.allows)}
		}
	}
	return Unavailable{cause, "it needs Linux 5.12 or later with user namespaces; a container must allow those and a new /proc (Docker: --security-opt seccomp=unconfined --security-opt apparmor=unconfined --security-opt systempaths=unconfined)"}
}

// receiveOrder is the first thing that either child does.
func receiveOrder() (control *os.File, o order) {
	unix.CloseOnExec(controlFD)
	control = os.NewFile(controlFD, "control")
	if err := gob.NewDecoder(control).Decode(&o); err != nil {
		os.Exit(1)
	}
	return control, o
}
