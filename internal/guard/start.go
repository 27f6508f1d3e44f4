package guard

import (
	"context"
	"errors"

	"github.com/sandboxscan/sandboxscan/internal/base/digest"
	"github.com/sandboxscan/sandboxscan/internal/base/files"
	"github.com/sandboxscan/sandboxscan/internal/client/launcher"
	"github.com/sandboxscan/sandboxscan/internal/guard/pin"
	"github.com/sandboxscan/sandboxscan/internal/guard/policy"
	"github.com/sandboxscan/sandboxscan/internal/guard/sandboxed"
	"github.com/sandboxscan/sandboxscan/internal/sandbox/native/jail"
	"github.com/sandboxscan/sandboxscan/internal/wasm"
)

// A Starter starts a server, which runs until the context ends. It tells denied what the sandbox refuses.
type Starter func(ctx context.Context, server policy.Server, denied func(what string)) (Started, error)

// Started is a running server.
type Started struct {
	*sandboxed.Process
	// Pin is its entry, if there is a lock. FailedPin is set if it runs only because this is an audit.
	Pin       *pin.Entry
	FailedPin error
	Warnings  []string
}

// A Launcher starts servers in earnest.
type Launcher struct {
	Policy policy.Policy
	// Lock may be nil.
	Lock      *pin.Lock
	NoSandbox bool
}

// Start is a [Starter].
func (l Launcher) Start(ctx context.Context, server policy.Server, denied func(string)) (started Started, err error) {
	o := sandboxed.Options{Hide: l.Policy.OwnFiles(), Others: l.Policy.Granted(), Denied: denied}
	if wasm.IsFileName(server.Command[0]) {
		err = l.startModule(ctx, server, o, &started)
	} else {
		err = l.startNative(ctx, server, o, &started)
	}
	return started, err
}

func (l Launcher) startModule(ctx context.Context, server policy.Server, o sandboxed.Options, started *Started) error {
	// These bytes are hashed, and these are run.
	module, err := wasm.ReadFile(files.From(server.Dir, server.Command[0]))
	if err != nil {
		return err
	}
	if l.Lock != nil {
		if _, err := l.admit(server, pin.ModuleCode(module, server.Command), started); err != nil {
			return err
		}
	}
	program, err := sandboxed.Compile(ctx, module)
	if err == nil {
		started.Process, err = sandboxed.Module(ctx, program, server, o, nil)
	}
	return err
}

func (l Launcher) startNative(ctx context.Context, server policy.Server, o sandboxed.Options, started *Started) error {
	resolved, err := launcher.Resolve(ctx, server.Command, launcher.Options{Dir: server.Dir, Pinned: l.Lock != nil})
	if err != nil {
		return launcher.ForGuard(err)
	}
	if server.Command = resolved.Command; resolved.Floats && l.Lock == nil {
		started.Warnings = append(started.Warnings, launcher.FloatWarning)
	}
	if l.Lock != nil {
		code, err := pin.NativeCode(server.Command, server.Dir, l.Lock.Excepted(server.Name))
		if err != nil {
			return pin.Failure("its code cannot be checked against the lock file: " + err.Error())
		}
		if o.Pinned, err = l.admit(server, code, started); err != nil {
			return err
		}
	}
	start := sandboxed.Native
	if l.NoSandbox {
		start = sandboxed.Bare
		started.Warnings = append(started.Warnings, "it runs with no sandbox (--no-sandbox), and can reach every file and host that you can")
	}
	started.Process, err = start(ctx, server, o)
	if unavailable, ok := errors.AsType[jail.Unavailable](err); ok {
		return jail.Unavailable{Cause: unavailable.Cause, Fix: "see sandboxscan doctor, or pass --no-sandbox to run the other layers without it"}
	}
	if err != nil {
		return err
	}
	started.Warnings = append(started.Warnings, started.Process.Warnings...)
	return nil
}

func (l Launcher) admit(server policy.Server, code pin.Code, started *Started) (pinned digest.Tree, err error) {
	started.Pin, pinned, err = l.Lock.Admit(server.Name, code)
	if l.Policy.Audit.Only {
		started.FailedPin, err = err, nil
	}
	return pinned, err
}
