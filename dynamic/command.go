package dynamic

import (
	"context"
	"maps"
	"path"
	"slices"
	"strconv"
	"sync"
	"time"

	"github.com/sandboxscan/sandboxscan"
	"github.com/sandboxscan/sandboxscan/internal/sandbox/native/jail"
	"github.com/sandboxscan/sandboxscan/internal/sandbox/native/mounts"
	"github.com/sandboxscan/sandboxscan/internal/sandbox/native/probe"
	"github.com/sandboxscan/sandboxscan/internal/sandbox/native/resolver"
	"github.com/sandboxscan/sandboxscan/internal/sandbox/native/sinkhole"
	"github.com/sandboxscan/sandboxscan/internal/source"
	"github.com/sandboxscan/sandboxscan/internal/world/learn"
	"github.com/sandboxscan/sandboxscan/internal/world/worlds"
)

// A Command is a native program. Its arguments are those of the world.
type Command struct {
	// Program is a path, or a name to look for in our own PATH.
	Program string
	// Dir is the folder in which it starts. Empty is our own.
	Dir string
	// Mounts are files and folders of the host that it sees, read-only, besides its own code.
	Mounts []string
	// Hide are files that it never sees, such as one that holds real credentials.
	Hide []string
}

// NewCommand returns the tool that runs a command in the Linux sandbox that
// docs/reference/native.md describes. Where that cannot be had, nothing is run, and the
// error matches [errors.ErrUnsupported].
//
// The sandbox starts the calling program again as its first process, before
// main. What it shows of the host is worked out from the first run's arguments.
// Its one capability is [sandboxscan.Network]. Fuel has no effect, and a world's clock
// and seed have one only through a [sandboxscan.Probe].
func NewCommand(command Command) sandboxscan.Tool {
	n := &native{command: command, ports: map[int]bool{80: true, 443: true, 25: true, 465: true, 587: true, 3306: true, 5432: true, 6379: true}}
	return sandboxscan.Tool{Run: n.run, Locate: n.locate, Capabilities: []sandboxscan.Capability{sandboxscan.Network}}.Sharing()
}

type native struct {
	command Command

	finding sync.Once
	needs   mounts.Needs
	err     error

	givingWay sync.Once

	lock  sync.Mutex
	ports map[int]bool
}

func (n *native) findNeeds(world sandboxscan.World) error {
	n.finding.Do(func() {
		c := n.command
		n.needs, n.err = mounts.Of(mounts.Command{Program: c.Program, Args: world.Args, Dir: c.Dir, Mounts: c.Mounts, Hide: c.Hide})
	})
	return n.err
}

func (n *native) locate(world sandboxscan.World) (sandboxscan.Code, error) {
	if err := n.findNeeds(world); err != nil {
		return sandboxscan.Code{}, err
	}
	return source.Complete(n.needs.AsCode(n.command.Mounts, n.command.Hide))
}

// runWithOpenPorts starts over when the tool tries a port at which nothing listened, to hear what it has to say there.
func (n *native) runWithOpenPorts(ctx context.Context, world sandboxscan.World, learner *learn.Learner) (sandboxscan.Trace, error) {
	if err := n.findNeeds(world); err != nil {
		return sandboxscan.Trace{}, err
	}
	for {
		spec, err := n.spec(world)
		if err != nil {
			return sandboxscan.Trace{}, err
		}
		open := len(spec.Ports)
		probe.Install(&spec, world)
		trace, err := recordNative(ctx, spec, world, learner)
		trace.Package = n.needs.Package
		if n.needs.ThroughShell {
			trace.Events = slices.DeleteFunc(trace.Events, func(e sandboxscan.Event) bool { return e.Kind == sandboxscan.EventShell })
			trace.Unobserved = append(trace.Unobserved, "shells")
		}
		again := n.giveWay(spec.Ports, trace)
		if again && err == nil {
			continue
		}
		if err != nil {
			return trace, err
		}
		if ports := n.openPorts(trace.Events); len(ports) == open {
			return trace, nil
		}
	}
}

// openPorts adds the ports at which the tool was refused by a host other than
// itself, and returns all the ports at which to listen.
func (n *native) openPorts(events []sandboxscan.Event) []int {
	const most = 22
	n.lock.Lock()
	defer n.lock.Unlock()
	for _, e := range events {
		port, _ := strconv.Atoi(e.Args["port"])
		if e.Result == sinkhole.Refused && e.Host != resolver.Localhost.String() && port > 0 && len(n.ports) < most {
			n.ports[port] = true
		}
	}
	return slices.Sorted(maps.Keys(n.ports))
}

func (n *native) spec(world sandboxscan.World) (jail.Spec, error) {
	const trusted = "/etc/ssl/certs/ca-certificates.crt"
	authority, err := sinkhole.Authority()
	limits := worlds.WithDefaults(world.Limits)
	spec := jail.Spec{
		Args: append([]string{n.needs.Program}, world.Args...), Dir: n.needs.Dir, View: n.needs.View,
		Scratch: append([]string{"/tmp"}, n.needs.Folders...),
		Files:   append(slices.Clip(world.Files), sandboxscan.File{Path: trusted, Content: authority}),
		Ports:   n.openPorts(nil), Memory: limits.Memory, FileSpace: limits.FileSpace,
	}
	if world.Script.MCP {
		spec.Linger = 3 * time.Second
	}
	if home := worlds.Home(world); path.IsAbs(home) {
		spec.Home, spec.Scratch = home, append(spec.Scratch, home)
	}
	for _, folder := range world.Folders {
		if folder.Writable {
			spec.Scratch = append(spec.Scratch, folder.Path)
		}
	}
	environment := sandboxscan.World{Env: []sandboxscan.Variable{{Name: "PATH", Value: n.needs.Path}, {Name: "USER", Value: "user"}, {Name: "LANG", Value: "C.UTF-8"}}}
	worlds.Set(&environment, world.Env...)
	for _, name := range []string{"SSL_CERT_FILE", "NODE_EXTRA_CA_CERTS", "REQUESTS_CA_BUNDLE", "CURL_CA_BUNDLE"} {
		worlds.Set(&environment, sandboxscan.Variable{Name: name, Value: trusted})
	}
	spec.Env = worlds.Environ(environment)
	furnish(&spec, world, n.needs)
	return spec, err
}
