package wasi

import (
	"context"
	"errors"
	"fmt"
	"io"
	"path"
	"slices"
	"strings"
	"time"

	"github.com/sandboxscan/sandboxscan"
	"github.com/sandboxscan/sandboxscan/internal/sandbox/wasi/memfs"
	"github.com/sandboxscan/sandboxscan/internal/sandbox/wasi/vfs"
	"github.com/sandboxscan/sandboxscan/internal/world/worlds"
)

// programName is the same for every tool, so that a file's name cannot change a trace.
const programName = "tool"

func newProcess(ctx context.Context, world sandboxscan.World, streams Streams, around surroundings) (*process, error) {
	limits := worlds.WithDefaults(world.Limits)
	p := &process{
		ctx:      ctx,
		streams:  streams,
		limits:   limits,
		deadline: time.Now().Add(limits.Timeout),
		ordinary: world.Ordinary,
		args:     append([]string{programName}, world.Args...),
		time:     around.time,
		random:   around.random,
		memory:   linearMemory{limit: limits.Memory},
	}
	for _, v := range world.Env {
		if v.Name == "" || strings.Contains(v.Name, "=") {
			return nil, fmt.Errorf("invalid world: %q cannot be a variable's name", v.Name)
		}
		p.environ = append(p.environ, v.Name+"="+v.Value)
	}
	if slices.ContainsFunc(slices.Concat(p.args, p.environ), func(s string) bool { return strings.ContainsRune(s, 0) }) {
		return nil, errors.New("invalid world: an argument or a variable holds a NUL byte")
	}
	stdin := device{around.stdin, io.Discard}
	stdout := device{nothing{}, outputStream{p, streams.Stdout}}
	stderr := device{nothing{}, outputStream{p, streams.Stderr}}
	p.scratch = memfs.New(limits.FileSpace, p.now)
	if err := p.grantFiles(world); err != nil {
		return nil, fmt.Errorf("invalid world: %w", err)
	}
	if world.Ordinary {
		p.grantDevices(stdin, stdout, stderr)
	}
	p.descriptors = []*descriptor{
		{stream: stdin, readable: true},
		{stream: stdout, writable: true},
		{stream: stderr, writable: true},
	}
	return p, nil
}

// mount gives the tool its files. C and Rust look paths up among the preopened
// folders themselves. With the root preopened, every attempt reaches us.
func (p *process) mount(files vfs.Tree) error {
	root, err := files.Open(preopenedName, vfs.Mode{Folder: true})
	if err != nil {
		return err
	}
	p.files, p.descriptors = files, append(p.descriptors, &descriptor{file: root, preopened: true})
	return nil
}

func (p *process) grantFiles(world sandboxscan.World) error {
	var folders []sandboxscan.Folder
	if world.Ordinary {
		folders = scratchFolders(world)
	}
	folders = append(folders, world.Folders...)
	slices.SortStableFunc(folders, func(a, b sandboxscan.Folder) int { return strings.Compare(a.Path, b.Path) })
	for _, folder := range folders {
		if err := p.scratch.GrantFolder(folder.Path, folder.Writable); err != nil {
			return err
		}
	}
	for _, file := range world.Files {
		if err := p.scratch.GrantFile(file.Path, file.Content); err != nil {
			return err
		}
	}
	return nil
}

func scratchFolders(world sandboxscan.World) []sandboxscan.Folder {
	folders := []sandboxscan.Folder{{Path: "/tmp", Writable: true}}
	for _, v := range world.Env {
		// A home of "/" would grant every write.
		if home := path.Clean(v.Value); v.Name == "HOME" && path.IsAbs(home) && home != "/" {
			folders = append(folders, sandboxscan.Folder{Path: home, Writable: true})
		}
	}
	return folders
}

func (p *process) grantDevices(stdin, stdout, stderr device) {
	for _, dev := range []struct {
		path   string
		device device
	}{
		{"/dev/null", device{nothing{}, io.Discard}},
		{"/dev/random", device{p.random, io.Discard}},
		{"/dev/urandom", device{p.random, io.Discard}},
		{"/dev/stdin", stdin},
		{"/dev/stdout", stdout},
		{"/dev/stderr", stderr},
	} {
		if _, err := p.scratch.Lookup(dev.path); err != nil {
			// This fails only where the world has put a file in the way, which then stands.
			_ = p.scratch.GrantDevice(dev.path, dev.device)
		}
	}
}

type device struct {
	io.Reader
	io.Writer
}

type nothing struct{}

func (nothing) Read([]byte) (int, error) { return 0, io.EOF }
