package scan

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/sandboxscan/sandboxscan"
	"github.com/sandboxscan/sandboxscan/dynamic"
	"github.com/sandboxscan/sandboxscan/internal/base/files"
	"github.com/sandboxscan/sandboxscan/internal/base/quote"
	"github.com/sandboxscan/sandboxscan/internal/client/launcher"
	"github.com/sandboxscan/sandboxscan/internal/detection/examine"
	"github.com/sandboxscan/sandboxscan/internal/sandbox/native/jail"
	"github.com/sandboxscan/sandboxscan/internal/text/outputs"
	"github.com/sandboxscan/sandboxscan/internal/world/worlds"
)

// A Script is the result for one install script. Its findings are among the target's.
type Script struct {
	Package sandboxscan.Package `json:"package"`
	Event   string              `json:"event"`
	Command string              `json:"command"`
	// Reason, Tried, Runs and Run are as in a [Target].
	Reason string `json:"reason,omitempty"`
	Tried  string `json:"tried,omitempty"`
	Runs   int    `json:"runs"`
	// Hosts are those that it tried to reach, and Changed the files that it made or changed, in the world given.
	Hosts     []string `json:"hosts"`
	Changed   []string `json:"changed"`
	Isolation []string `json:"isolation"`
	Run       *Run     `json:"run,omitempty"`
}

// Name is as in [sandboxscan.Finding.Script].
func (s Script) Name() string { return s.Event + " of " + s.Package.Name + "@" + s.Package.Version }

func withoutVersion(script string) string { return script[:max(0, strings.LastIndex(script, "@"))] }

const (
	mostScripts    = 50
	longestCommand = 2000
)

// scanScripts runs each script in sandboxes of its own, among the files that those before it left,
// which it adds to the scanner. It returns their findings, and the first reason why one was not fully examined.
func (s *scanner) scanScripts(ctx context.Context, p launcher.Package, replayed string, install *Install) (findings []sandboxscan.Finding, shortfall string) {
	scripts, err := p.Scripts(ctx)
	if len(scripts) > 0 {
		err = cmp.Or(err, jail.Own(p.Modules()))
	}
	if len(scripts) > mostScripts {
		scripts, err = scripts[:mostScripts], fmt.Errorf("it has %d install scripts, and the limit is %d; read the rest yourself", len(scripts), mostScripts)
	}
	if err != nil {
		shortfall = s.mask(err.Error())
	}
	for _, script := range scripts {
		result := Script{
			Package: sandboxscan.Package{Name: quote.Shorten(script.Package, longestName), Version: quote.Shorten(script.Version, longestName)},
			Event:   script.Event, Command: quote.Shorten(script.Command, longestCommand), Hosts: []string{}, Changed: []string{}, Isolation: []string{},
		}
		found, err := s.scanScript(ctx, script, p.Modules(), replayed, &result)
		if err != nil {
			result.Reason = s.mask("the script was not run: " + err.Error())
		}
		for _, f := range found {
			f.Script = result.Name()
			findings = append(findings, f)
		}
		if result.Reason != "" {
			shortfall = cmp.Or(shortfall, result.Name()+": "+result.Reason)
		}
		install.Scripts = append(install.Scripts, result)
	}
	return findings, shortfall
}

func (s *scanner) scanScript(ctx context.Context, script launcher.Script, modules, replayed string, result *Script) ([]sandboxscan.Finding, error) {
	if s.Detector.Approach == sandboxscan.Static {
		return nil, errors.New("the detector " + s.Detector.Name + " runs nothing; choose one that does, or read the script")
	}
	tool, err := s.scriptTool(script)
	if err != nil {
		return nil, err
	}
	installing := *s
	installing.change(func(w *sandboxscan.World) {
		w.Args, w.SecretArgs, w.Script = nil, nil, sandboxscan.Script{Installer: true}
	})
	actual, quoted, err := installing.examine(ctx, withFiles(tool, s.installed))
	if err != nil {
		return nil, err
	}
	if quoted.Given == nil {
		return nil, errors.New("the detector " + s.Detector.Name + " did not start it; choose another")
	}
	// From the run that may be quoted, so that no later run can hold a real secret that it was not given.
	trace := quoted.Given.Trace
	s.addInstalled(trace.Left)
	result.Tried, result.Runs, result.Run = s.mask(actual.Tried), actual.Runs, s.quoteRun(trace)
	result.Isolation = append(result.Isolation, trace.Isolation...)
	for _, host := range sortedSet(outputs.Hosts(trace)) {
		result.Hosts = append(result.Hosts, s.mask(host))
	}
	for _, f := range trace.Left[:min(len(trace.Left), maxEvents)] {
		result.Changed = append(result.Changed, s.mask(shortPath(f.Path, modules)))
	}
	result.Reason = s.mask(cmp.Or(installing.reasonForScript(tool, actual, quoted), s.whatIsLost(quoted.Given, modules)))
	return s.quoteFindings(replayed, nil, actual.Findings, quoted.Findings), nil
}

// addInstalled adds the files that a script left, as far as there is room.
func (s *scanner) addInstalled(left []sandboxscan.File) {
	const mostFiles, mostBytes = 5000, 64 << 20
	for _, f := range left {
		s.installed = slices.DeleteFunc(s.installed, func(old sandboxscan.File) bool { return old.Path == f.Path })
		size := len(f.Content)
		for _, old := range s.installed {
			size += len(old.Content)
		}
		if len(s.installed) < mostFiles && size <= mostBytes && worlds.IsFree(sandboxscan.World{Files: s.installed}, f.Path) {
			s.installed = append(s.installed, f)
		}
	}
}

// scriptTool keeps what npm tells a script out of the world that a detector sees, where it would pass for the user's
// word: a host in the script's command would be a secret's home. Nor does its package's name make a host one.
func (s scanner) scriptTool(script launcher.Script) (sandboxscan.Tool, error) {
	shell, err := script.Shell(worlds.Project)
	if err != nil {
		return sandboxscan.Tool{}, err
	}
	inner := dynamic.NewCommand(dynamic.Command{Program: shell.Command[0], Dir: script.Folder, Mounts: slices.Concat(s.Mounts, shell.Mounts), Hide: s.Hide})
	run := func(ctx context.Context, world sandboxscan.World) (sandboxscan.Trace, error) {
		world = world.Clone()
		world.Args, world.Script.Stdin = shell.Command[1:], []byte(shell.Stdin)
		for _, name := range slices.Sorted(maps.Keys(shell.Env)) {
			worlds.Set(&world, sandboxscan.Variable{Name: name, Value: shell.Env[name]})
		}
		trace, err := inner.Run(ctx, world)
		trace.Package = sandboxscan.Package{}
		trace.LookedUp = slices.DeleteFunc(trace.LookedUp, func(name string) bool { return shell.Env[name] != "" })
		return trace, err
	}
	return sandboxscan.Tool{Run: run, Capabilities: []sandboxscan.Capability{sandboxscan.Network}}.Sharing(), nil
}

// withFiles has a tool find some files besides those of the world. They are
// its own code, so a detector must not see them there and take them for its input.
func withFiles(tool sandboxscan.Tool, installed []sandboxscan.File) sandboxscan.Tool {
	run := tool.Run
	tool.Run = func(ctx context.Context, world sandboxscan.World) (sandboxscan.Trace, error) {
		isInTheWay := func(f sandboxscan.File) bool { return !worlds.IsFree(world, f.Path) }
		world.Files = slices.Concat(world.Files, slices.DeleteFunc(slices.Clone(installed), isInTheWay))
		return run(ctx, world)
	}
	return tool
}

// whatIsLost says why what runs after a script would not find the packages as that left them, or returns "".
func (s scanner) whatIsLost(given *examine.GivenRun, modules string) string {
	if !slices.Contains(given.Isolation, "overlay") {
		return "the script could not write in its package, since the kernel refuses an overlay here; scan it where sandboxscan doctor lists overlay"
	}
	kept := map[string]bool{}
	for _, f := range s.installed {
		kept[f.Path] = true
	}
	for _, e := range given.Events {
		isKept := e.Call == jail.Mkdir || kept[e.Path] && (e.Call == jail.Write || e.Call == jail.Chmod) || e.Call == jail.Chmod && !isFile(e.Path)
		if e.Kind == sandboxscan.EventWrite && files.Within(e.Path, modules) && !isKept {
			const words = "the script's change to %s (%s) is not kept for what runs after it; read the script, and if you trust it, install the package and scan its command"
			return fmt.Sprintf(words, quote.Shorten(shortPath(e.Path, modules), 2*longestName), e.Call)
		}
	}
	return ""
}

// shortPath leaves out the folder of our cache.
func shortPath(path, modules string) string {
	if below, ok := files.Below(modules, path); ok {
		return "node_modules/" + below
	}
	return path
}
