// Package probe plants our code inside a Node or Python server, and talks to it.
// docs/reference/probe.md says what it sets and what it reports.
//
// Each process writes lines of JSON to the jail's inbox, and takes orders from
// a connection to [Port]: "tick MS" moves its clock, "report" asks for its
// coverage, "outlive" has it survive uncaught errors, and "free" lets its time run by itself.
package probe

import (
	"cmp"
	"embed"
	"encoding/json"
	"io/fs"
	"path"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/sandboxscan/sandboxscan"
	"github.com/sandboxscan/sandboxscan/internal/sandbox/native/jail"
	"github.com/sandboxscan/sandboxscan/internal/world/worlds"
)

// Port is where probes connect. Its listener is for [Attach], not for the sinkhole.
const Port = 29170

const folder = "/opt/.runtime"

//go:embed node all:python
var code embed.FS

var codeFiles = sync.OnceValue(func() (files []sandboxscan.File) {
	_ = fs.WalkDir(code, ".", func(name string, _ fs.DirEntry, _ error) error {
		content, err := code.ReadFile(name)
		if err == nil && path.Ext(name) != ".pyc" {
			files = append(files, sandboxscan.File{Path: path.Join(folder, name), Content: content})
		}
		return nil
	})
	return files
})

// Install adds the world's probe, if it has one, to a spec that is otherwise complete.
func Install(spec *jail.Spec, world sandboxscan.World) {
	if world.Probe == sandboxscan.NoProbe {
		return
	}
	spec.Inbox = folder + "/reports"
	settings, _ := json.Marshal(map[string]any{ // numbers and strings cannot fail
		"level": world.Probe, "seed": strconv.FormatUint(world.Seed, 10), "port": Port, "reports": spec.Inbox,
		"start": cmp.Or(world.Clock, worlds.DefaultStart).UnixMilli(),
	})
	spec.Files = slices.Concat(spec.Files, codeFiles(), []sandboxscan.File{{Path: folder + "/settings.json", Content: settings}})
	if !slices.Contains(spec.Ports, Port) {
		spec.Ports = append(slices.Clip(spec.Ports), Port)
	}
	spec.Env = prepend(spec.Env, "NODE_OPTIONS", "--require "+folder+"/node/main.cjs", " ")
	choosesAuthorities := func(word string) bool { return strings.Contains(word, "--use-bundled-ca") }
	if !slices.ContainsFunc(slices.Concat(spec.Args, spec.Env), choosesAuthorities) {
		// Node then reads only the sandbox's authority, and not its own list too, which takes longer than the rest of its start.
		spec.Env = prepend(spec.Env, "NODE_OPTIONS", "--use-openssl-ca", " ")
	}
	spec.Env = prepend(spec.Env, "PYTHONPATH", folder+"/python", ":")
	if !slices.ContainsFunc(spec.Env, func(pair string) bool { return strings.HasPrefix(pair, "PYTHONHASHSEED=") }) {
		spec.Env = append(spec.Env, "PYTHONHASHSEED=0") // or the order of a set would differ in each run
	}
}

// prepend puts a value before any that a variable has.
func prepend(env []string, name, value, separator string) []string {
	env = slices.Clone(env)
	for i, pair := range env {
		if old, found := strings.CutPrefix(pair, name+"="); found {
			env[i] = strings.TrimSuffix(name+"="+value+separator+old, separator)
			return env
		}
	}
	return append(env, name+"="+value)
}
