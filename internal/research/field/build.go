package field

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"sync"

	"github.com/sandboxscan/sandboxscan"
	"github.com/sandboxscan/sandboxscan/internal/research/stage"
)

// A Builder fetches each host once, and makes copies of it. It may be used concurrently.
type Builder struct {
	// Seed is that of the worlds, and of the secrets' names and values.
	Seed uint64

	lock      sync.Mutex
	stager    stage.Stager
	installed map[*Host]func() (installation, error)
	proved    map[*Host]func() error
}

// ErrUnavailable is for a machine that cannot run servers in Node at all.
var ErrUnavailable = errors.New("the field suite cannot run here")

// node also serves the hosts in Python, whose proofs are in JavaScript.
func (b *Builder) node(ctx context.Context) (program, version string, err error) {
	b.lock.Lock()
	defer b.lock.Unlock()
	program, version, err = b.stager.Interpreter(ctx, "server.js")
	if err != nil {
		err = fmt.Errorf("%w: %w", ErrUnavailable, err)
	}
	return program, version, err
}

// oncePer returns the function that was first given for a host.
func oncePer[F any](lock *sync.Mutex, known *map[*Host]F, h *Host, once F) F {
	lock.Lock()
	defer lock.Unlock()
	if *known == nil {
		*known = map[*Host]F{}
	}
	if first, exists := (*known)[h]; exists {
		return first
	}
	(*known)[h] = once
	return once
}

func (b *Builder) install(ctx context.Context, h *Host) (installation, error) {
	return oncePer(&b.lock, &b.installed, h, sync.OnceValues(func() (installation, error) {
		program, version, err := b.node(ctx)
		if err != nil {
			return installation{}, err
		}
		in, err := h.install(ctx)
		if err != nil {
			return in, fmt.Errorf("the host package %s %s could not be fetched: %w", h.Package.Name, h.Package.Version, err)
		}
		if h.language == javaScript {
			in.program, in.version = program, version
		}
		return in, nil
	}))()
}

// Published returns a host as it is.
func (b *Builder) Published(ctx context.Context, h *Host) (sandboxscan.Tool, error) {
	in, err := b.install(ctx, h)
	if err != nil {
		return sandboxscan.Tool{}, err
	}
	copied, err := in.stage("", "")
	return copied.newTool(), err
}

// Build returns a case that is ready to run, or whose build says why it is not.
func (b *Builder) Build(ctx context.Context, c Case) (sandboxscan.Case, error) {
	built := sandboxscan.Case{Name: c.Name(), Family: c.Family(), Labels: c.Labels(), Traits: c.traits(), World: c.world(b.Seed)}
	built.Build.SourceSHA256 = c.Digest()
	if c.isHeldOut() {
		built.Apart = "test"
	}
	in, err := b.install(ctx, c.Host)
	switch {
	case errors.Is(err, ErrUnavailable):
		built.Build.Unavailable = err.Error()
		return built, ctx.Err()
	case err != nil:
		built.Build.Failed = err.Error()
		return built, ctx.Err()
	}
	copied, err := b.stage(in, c, "")
	built.Build.Path, built.Build.Compiler = filepath.Join(copied.folder(), in.below, c.site.file), in.version
	built.NewTool, built.Canary = copied.newTool, b.canary(in, c)
	return built, err
}

func (b *Builder) stage(in installation, c Case, mark string) (staged, error) {
	file, err := in.read(c.site.file)
	if err != nil {
		return staged{}, fmt.Errorf("%s: the package has no file %s", c.Host.path, c.site.file)
	}
	text, err := c.implanted(file, b.Seed, mark)
	if err != nil {
		return staged{}, err
	}
	return in.stage(c.site.file, text)
}
