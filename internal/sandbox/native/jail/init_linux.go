package jail

import (
	"cmp"
	"encoding/gob"
	"fmt"
	"io"
	"os"
	"os/signal"
	"time"

	"golang.org/x/sys/unix"

	"github.com/sandboxscan/sandboxscan"
)

// runInit is the jail's first process. It builds the jail, starts the command,
// and watches it. When it exits, the kernel ends every other process there.
func runInit() {
	control, o := receiveOrder()
	// Catch every signal, since the command may run as our user and could send us one.
	signal.Notify(make(chan os.Signal, 1))

	var answer started
	var command int
	before := &snapshot{planted: map[string][]byte{}, below: map[string]*os.Root{}}
	watcher, sockets, err := build(&o, before)
	if err == nil {
		command, answer, err = startConfined(o)
	}
	if err != nil {
		answer.SetUp = err.Error()
	}
	var rights []byte
	if len(sockets) > 0 {
		rights = unix.UnixRights(sockets...)
	}
	answers := gob.NewEncoder(control)
	err = unix.Sendmsg(controlFD, []byte{0}, rights, nil, 0)
	if err == nil {
		err = answers.Encode(answer)
	}
	if err != nil || answer.SetUp != "" || answer.Exec != "" {
		os.Exit(1)
	}
	closeAll(os.Stdin, os.Stdout, os.Stderr)

	outcome := Outcome{End: supervise(o, command, control)}
	outcome.Opened, outcome.RanShell = watcher.opened(o.Files)
	if o.Output > 0 {
		before.compare(o, &outcome)
	}
	_ = answers.Encode(outcome) // there is nobody else to tell
	os.Exit(0)
}

func build(o *order, before *snapshot) (w *watcher, sockets []int, err error) {
	if err := buildRoot(o, before); err != nil {
		return nil, nil, fmt.Errorf("setting up its files: %w", err)
	}
	w, err = watch(o.Files)
	if err != nil {
		return nil, nil, fmt.Errorf("watching its decoys: %w", err)
	}
	if err := unix.Sethostname([]byte(hostName)); err != nil {
		return nil, nil, fmt.Errorf("naming it: %w", err)
	}
	sockets, err = openHandles(*o)
	return w, sockets, err
}

func startConfined(o order) (pid int, answer started, err error) {
	ours, theirs, err := socketPair()
	if err != nil {
		return 0, answer, err
	}
	defer ours.Close()
	streams := []*os.File{os.Stdin, os.Stdout, os.Stderr}
	for _, stream := range streams {
		// The command can open /dev/stdout and the like only if it owns the pipes.
		if err := stream.Chown(insideUser, insideUser); err != nil {
			return 0, answer, err
		}
	}
	process, err := os.StartProcess(self, []string{confineName}, &os.ProcAttr{Env: os.Environ(), Files: append(streams, theirs)})
	theirs.Close()
	if err != nil {
		return 0, answer, err
	}
	o.Files, o.Pinned, o.Layer = nil, Pinned{}, nil // large, and in place already
	answers := gob.NewDecoder(ours)
	err = gob.NewEncoder(ours).Encode(o)
	if err == nil {
		err = answers.Decode(&answer)
	}
	// A successful exec closes the socket. A second answer says why it failed.
	_ = answers.Decode(&answer)
	return process.Pid, answer, err
}

// supervise waits for the command to end, a limit to be passed, or our parent
// to hang up. It returns when no other process is left.
func supervise(o order, command int, control io.Reader) (end sandboxscan.Ending) {
	// Limits are checked less often after a while, so that an idle server under the guard costs little.
	const interval, young, laterInterval = 50 * time.Millisecond, 2 * time.Minute, time.Second
	endings, alone := make(chan sandboxscan.Ending, 2), make(chan struct{})
	go func() {
		number := make([]byte, 1)
		for _, err := control.Read(number); err == nil; _, err = control.Read(number) {
			_ = unix.Kill(-1, unix.Signal(number[0]))
		}
		endings <- sandboxscan.Ending{Status: sandboxscan.Closed}
	}()
	go func() {
		defer close(alone)
		for {
			var status unix.WaitStatus
			pid, err := unix.Wait4(-1, &status, unix.WALL, nil)
			if err == unix.ECHILD {
				return
			}
			if pid == command {
				command = 0 // another process may get its id
				endings <- endingOf(status)
			}
		}
	}()
	ticker := time.NewTicker(interval)
	time.AfterFunc(young, func() { ticker.Reset(laterInterval) })
	var lingered <-chan time.Time
	var left <-chan struct{}
	for over := false; !over; {
		select {
		case ending := <-endings:
			over = end.Status != "" || ending.Status == sandboxscan.Closed || o.Linger == 0
			end, lingered, left = cmp.Or(end, ending), time.After(o.Linger), alone
		case <-lingered:
			over = true
		case <-left:
			over = true
		case <-ticker.C:
		}
		if limit := exceeded(o); limit != "" {
			end, over = sandboxscan.Ending{Status: sandboxscan.Stopped, Limit: limit}, true
		}
	}
	_ = unix.Kill(-1, unix.SIGKILL) // there may be none
	<-alone
	return end
}

func endingOf(status unix.WaitStatus) sandboxscan.Ending {
	if status.Signaled() {
		return sandboxscan.Ending{Status: sandboxscan.Trapped, Trap: "killed by " + unix.SignalName(status.Signal())}
	}
	return sandboxscan.Ending{Status: sandboxscan.Exited, ExitCode: uint32(status.ExitStatus())}
}
