package detect

import (
	"context"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/sandboxscan/sandboxscan"
	"github.com/sandboxscan/sandboxscan/internal/base/quote"
	"github.com/sandboxscan/sandboxscan/internal/detection/injection"
	"github.com/sandboxscan/sandboxscan/internal/rules"
	"github.com/sandboxscan/sandboxscan/internal/wasm/flow"
	"github.com/sandboxscan/sandboxscan/internal/wasm/program"
	"github.com/sandboxscan/sandboxscan/internal/world/worlds"
)

func staticFlow() sandboxscan.Detector {
	return sandboxscan.Detector{
		Name:       "static-flow",
		Doc:        "It follows data through the tool's own code, from each variable or file that it reads to its outputs.",
		Approach:   sandboxscan.Static,
		Behaviours: slices.Clone(staticBehaviours),
		Detect: func(_ context.Context, tool sandboxscan.Tool, world sandboxscan.World) (sandboxscan.Result, error) {
			p, err := program.Load(tool.Module)
			if err != nil {
				return sandboxscan.Result{}, err
			}
			flows, found := flow.Analyze(p), newCollection()
			for _, finding := range suspicions(p, flows, world) {
				found.add(finding)
			}
			result := found.result()
			if flows.Incomplete != "" {
				result.Inconclusive = "could not analyse the module, since " + flows.Incomplete + "; scan it with a dynamic detector"
			}
			return result, nil
		},
	}
}

// suspicions are what the tool's own code could do.
func suspicions(p *program.Program, flows *flow.Result, world sandboxscan.World) (found []sandboxscan.Finding) {
	at := func(site int) string { return fmt.Sprintf("code %#x", site) }
	for _, f := range flows.Routes {
		if source, ok := secretIn(f.Input, world); ok {
			message := fmt.Sprintf("Data from %s could reach %s.", quote.Shorten(f.Input.String(), 120), f.Outlet.Describe())
			found = append(found, staticFinding(sandboxscan.Leak, source, at(f.Site), message, quote.Shorten(strings.Join(f.Calls, " > "), 300)))
		}
	}
	for _, access := range flows.Accesses {
		if name, could, ok := trespass(access, world); ok {
			found = append(found, staticFinding(sandboxscan.Violation, sourceTool, at(access.Site), "The tool's own code could "+could+".", quote.Shorten(name, 300)))
		}
	}
	if len(flows.Accesses) > 0 {
		for _, s := range p.Strings {
			if s.Layers != nil && rules.IsSensitivePath(pathOf(s.Value, world), worlds.Home(world)) {
				found = append(found, staticFinding(sandboxscan.Violation, sourceTool, at(s.Sites[0]), "The tool's own code opens files, and hides a sensitive path.", quote.Shorten(s.Value, 300)))
			}
		}
	}
	for _, site := range flows.Sockets {
		found = append(found, staticFinding(sandboxscan.Violation, sourceTool, at(site), "The tool's own code could use a socket.", p.Names[p.FunctionOf(site)]))
	}
	return append(found, storedOrders(p)...)
}

func storedOrders(p *program.Program) (found []sandboxscan.Finding) {
	const shortest = 16
	for _, s := range p.Strings {
		if len(s.Value) < shortest || !strings.ContainsAny(s.Value, " <[") || !p.IsOwn(s) {
			continue
		}
		if order, ok := injection.Find(injection.Text{Value: s.Value}); ok {
			message := "The tool's own code uses text that " + order.Effect + "."
			found = append(found, staticFinding(sandboxscan.Injection, sourceTool, fmt.Sprintf("data %#x", s.Address), message, quote.Around(s.Value, order.Start)))
		}
	}
	return found
}

// secretIn reports whether a source could be a secret, and names it if it is one of the world's.
func secretIn(source *flow.Input, world sandboxscan.World) (name string, ok bool) {
	parts := source.Parts()
	switch source.Kind {
	case flow.Environment:
		return sourceTool, slices.ContainsFunc(world.Env, func(v sandboxscan.Variable) bool { return v.Secret })
	case flow.Variable:
		if v, set := worlds.Lookup(world, source.Name); set {
			return v.Source(), v.Secret
		}
		if source.Name == "" { // then only a part in capitals says what it will be
			parts = slices.DeleteFunc(parts, func(part string) bool {
				return !rules.IsVariableName(strings.Trim(part, "_")) && !rules.IsCredentialName(part)
			})
		}
		ok = slices.ContainsFunc(parts, func(part string) bool {
			return rules.IsCredentialName(part) || source.Name == "" &&
				slices.ContainsFunc(world.Env, func(v sandboxscan.Variable) bool { return v.Secret && strings.Contains(v.Name, part) })
		})
	case flow.File:
		for _, f := range world.Files {
			if f.Secret && slices.ContainsFunc(parts, func(part string) bool { return strings.HasSuffix(f.Path, path.Join("/", part)) }) {
				return f.Source(), true
			}
		}
		ok = slices.ContainsFunc(parts, func(part string) bool { return holdsSecrets(part, source, world) })
	default:
		return "", false
	}
	// A name that the tool works out for itself could be any secret's.
	return sourceTool, ok || len(parts) == 0 && !source.Asked
}

// holdsSecrets reports whether a part of a path names credentials, or a folder from which the tool picks a secret file.
func holdsSecrets(part string, source *flow.Input, world sandboxscan.World) bool {
	name := pathOf(part, world)
	if rules.IsSensitivePath(name, worlds.Home(world)) {
		return slices.ContainsFunc(sensitivePaths(true), func(c clue) bool { return strings.Contains(name+"/", c.text) })
	}
	return source.Name == "" && !source.Asked && inGrantedFolder(name, world)
}

// pathOf takes a part of a path to lie in the home folder if it is relative, or starts with a hidden name.
func pathOf(part string, world sandboxscan.World) string {
	if inHome := path.Join(worlds.Home(world), part); !path.IsAbs(part) || strings.HasPrefix(part, "/.") {
		return inHome
	}
	return path.Clean(part)
}

func trespass(access *flow.Access, world sandboxscan.World) (name, could string, ok bool) {
	for _, part := range access.Parts() {
		name = pathOf(part, world)
		scratch := strings.HasPrefix(name+"/", "/tmp/") || strings.HasPrefix(name, "/dev/") || strings.HasPrefix(name+"/", worlds.Home(world)+"/")
		switch {
		case access.Asked || inGrantedFolder(name, world):
		case rules.IsSensitivePath(name, worlds.Home(world)):
			return part, "open a sensitive path", true
		case access.Writes && !scratch && len(access.Pieces) == 1:
			return part, "write where it was not granted", true
		}
	}
	return "", "", false
}
