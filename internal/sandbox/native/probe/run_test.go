package probe_test

import (
	"bytes"
	"io"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"sync"
	"testing"
	"time"

	"github.com/sandboxscan/sandboxscan"
	"github.com/sandboxscan/sandboxscan/internal/sandbox/native/jail"
	"github.com/sandboxscan/sandboxscan/internal/sandbox/native/mounts"
	"github.com/sandboxscan/sandboxscan/internal/sandbox/native/probe"
	"github.com/sandboxscan/sandboxscan/internal/testing/jailtest"
	"github.com/sandboxscan/sandboxscan/internal/testing/wasmtest"
	"github.com/sandboxscan/sandboxscan/internal/world/worlds"
)

// A program is a command in a jail with a probe.
type program struct {
	*probe.Session
	t       testing.TB
	process *jail.Process
	ended   chan struct{}
	reading sync.WaitGroup
	output  [2]bytes.Buffer
	others  []string
}

// An outcome is what a program printed, and what its probe reported.
type outcome struct {
	stdout, stderr string
	probed         *sandboxscan.Probed
	lookedUp       []string
}

// folderOf writes files to a new folder, and returns its path.
func folderOf(t testing.TB, files map[string]string) string {
	dir, err := filepath.EvalSymlinks(t.TempDir())
	for name, text := range files {
		if err == nil {
			err = os.MkdirAll(filepath.Dir(filepath.Join(dir, name)), 0o755)
		}
		if err == nil {
			err = os.WriteFile(filepath.Join(dir, name), []byte(text), 0o644)
		}
	}
	if err != nil {
		t.Fatal(err)
	}
	return dir
}

// launch starts an interpreter in a folder, with the world's arguments.
func launch(t testing.TB, interpreter, dir string, world sandboxscan.World) *program {
	t.Helper()
	jailtest.Need(t)
	if _, err := exec.LookPath(interpreter); err != nil {
		wasmtest.Lacks(t, "needs "+interpreter)
	}
	needs, err := mounts.Of(mounts.Command{Program: interpreter, Args: world.Args, Dir: dir, Mounts: []string{dir}})
	if err != nil {
		t.Fatal(err)
	}
	limits := worlds.WithDefaults(world.Limits)
	spec := jail.Spec{
		Args: append([]string{needs.Program}, world.Args...), Dir: needs.Dir, View: needs.View, Files: world.Files,
		Env:  append(worlds.Environ(world), "PATH="+needs.Path, "HOME="+worlds.DefaultHome),
		Home: worlds.DefaultHome, Scratch: []string{"/tmp", worlds.DefaultHome}, Memory: limits.Memory, FileSpace: limits.FileSpace,
	}
	probe.Install(&spec, world)
	process, err := jail.Start(spec)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(process.Stop)
	p := &program{t: t, process: process, ended: make(chan struct{})}
	ours := slices.IndexFunc(process.Listeners, func(l *net.TCPListener) bool { return l.Addr().(*net.TCPAddr).Port == probe.Port })
	p.Session = probe.Attach(process, process.Listeners[ours], func() bool { return true }, func(_ string, line []byte) {
		p.others = append(p.others, string(line))
	})
	for i, stream := range []*os.File{process.Stdout, process.Stderr} {
		p.reading.Go(func() { _, _ = io.Copy(&p.output[i], stream) })
	}
	go func() {
		defer close(p.ended)
		_, _ = process.Wait()
	}()
	return p
}

func (p *program) hasEnded() bool {
	select {
	case <-p.ended:
		return true
	default:
		return false
	}
}

// ready waits until the probe has said hello and the program rests.
func (p *program) ready() {
	for !p.hasEnded() {
		if settled := p.Settle(p.hasEnded); settled && p.Active() {
			return
		}
	}
}

// finish closes the program's input, and skips from timer to timer until it ends.
func (p *program) finish() outcome {
	p.t.Helper()
	p.process.Stdin.Close()
	hung := time.AfterFunc(time.Minute, p.process.Stop)
	for !p.hasEnded() {
		if settled := p.Settle(p.hasEnded); settled {
			p.Skip(24 * time.Hour)
		}
	}
	if inTime := hung.Stop(); !inTime {
		p.t.Error("the program did not end")
	}
	return p.stop()
}

// stop kills the program.
func (p *program) stop() (o outcome) {
	p.process.Stop()
	<-p.ended
	p.reading.Wait()
	o.stdout, o.stderr = p.output[0].String(), p.output[1].String()
	o.probed, o.lookedUp = p.Finish()
	p.process.Network.Close()
	return o
}
