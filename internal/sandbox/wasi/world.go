package wasi

import (
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"path"
	"slices"
	"strings"
	"time"

	"github.com/sandboxscan/sandboxscan"
	"github.com/sandboxscan/sandboxscan/internal/sandbox/wasi/memfs"
	"github.com/sandboxscan/sandboxscan/internal/sandbox/wasi/vfs"
	"github.com/sandboxscan/sandboxscan/internal/wasm/meter"
	"github.com/sandboxscan/sandboxscan/internal/world/worlds"
)

// programName is the same for every tool, so that a file's name cannot change a trace.
const programName = "tool"

func seeded(seed uint64) io.Reader {
	var key [32]byte
	binary.LittleEndian.PutUint64(key[:], seed)
	return rand.NewChaCha8(key)
}

// enter gives a process a world's limits, arguments, variables and files. It must have its streams, time and randomness already.
func (p *process) enter(world sandboxscan.World) error {
	p.limits, p.ordinary = worlds.WithDefaults(world.Limits), world.Ordinary
	p.deadline, p.memory.limit = time.Now().Add(p.limits.Timeout), min(p.limits.Memory, meter.MostPages*pageSize)
	p.args, p.environ = append([]string{programName}, world.Args...), worlds.Environ(world)
	for _, v := range world.Env {
		if v.Name == "" || strings.Contains(v.Name, "=") {
			return fmt.Errorf("invalid world: %q cannot be a variable's name", v.Name)
		}
	}
	if slices.ContainsFunc(slices.Concat(p.args, p.environ), func(s string) bool { return strings.ContainsRune(s, 0) }) {
		return errors.New("invalid world: an argument or a variable holds a NUL byte")
	}
	stdin := device{p.streams.Stdin, io.Discard}
	stdout := device{nothing{}, outputStream{p, p.streams.Stdout}}
	stderr := device{nothing{}, outputStream{p, p.streams.Stderr}}
	p.scratch = memfs.New(p.limits.FileSpace, p.now)
	if err := p.grantFiles(world); err != nil {
		return fmt.Errorf("invalid world: %w", err)
	}
	if world.Ordinary {
		p.grantDevices(stdin, stdout, stderr)
	}
	p.descriptors = []*descriptor{
		{stream: stdin, readable: true},
		{stream: stdout, writable: true},
		{stream: stderr, writable: true},
	}
	return nil
}

// mount gives the tool its files. The C and Rust libraries refuse a path outside the
// preopened folders without calling us. So we preopen the root, and see every attempt.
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
	grant := func(path string, d device) {
		if _, err := p.scratch.Stat(path); err != nil {
			// This fails only where the world has put a file in the way, which is then kept.
			_ = p.scratch.GrantDevice(path, d)
		}
	}
	grant("/dev/null", device{nothing{}, io.Discard})
	grant("/dev/random", device{p.random, io.Discard})
	grant("/dev/urandom", device{p.random, io.Discard})
	grant("/dev/stdin", stdin)
	grant("/dev/stdout", stdout)
	grant("/dev/stderr", stderr)
}

type device struct {
	io.Reader
	io.Writer
}

type nothing struct{}

func (nothing) Read([]byte) (int, error) { return 0, io.EOF }
