package detect

import (
	"context"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/sandboxscan/sandboxscan"
	"github.com/sandboxscan/sandboxscan/internal/base/files"
	"github.com/sandboxscan/sandboxscan/internal/base/quote"
	"github.com/sandboxscan/sandboxscan/internal/rules"
	"github.com/sandboxscan/sandboxscan/internal/wasm/flow"
	"github.com/sandboxscan/sandboxscan/internal/wasm/program"
	"github.com/sandboxscan/sandboxscan/internal/world/worlds"
)

func staticFlow(options Options) sandboxscan.Detector {
	return staticDetector("static-flow", "It follows data through the tool's own code, from each variable or file that it reads to its outputs.", detectFlows, options.detectSourceFlows)
}

func detectFlows(ctx context.Context, tool sandboxscan.Tool, world sandboxscan.World) (sandboxscan.Result, error) {
	p, err := program.Analysis.Of(ctx, tool)
	if err != nil {
		return sandboxscan.Result{}, err
	}
	flows, err := flow.Analysis.Of(ctx, tool)
	if err != nil {
		return sandboxscan.Result{}, err
	}
	result := staticResult(suspicions(p, flows, world))
	if flows.Incomplete != "" {
		result.Inconclusive = "could not analyse the module, since " + flows.Incomplete + "; scan it with a dynamic detector"
	}
	return result, nil
}

// suspicions are what the tool's own code could do.
func suspicions(p *program.Program, flows *flow.Result, world sandboxscan.World) (found []suspicion) {
	at := func(site int) string { return fmt.Sprintf("code %#x", site) }
	for _, f := range flows.Routes {
		if source, ok := secretIn(f.Input, world); ok {
			message := fmt.Sprintf("Data from %s could reach %s.", quote.Shorten(f.Input.String(), 120), f.Outlet.Describe())
			found = append(found, suspicionIn(at(f.Site), sandboxscan.Leak, source, message, quote.Shorten(strings.Join(f.Calls, " > "), 300)))
		}
	}
	for _, access := range flows.Accesses {
		if name, could, ok := trespass(access, world); ok {
			found = append(found, suspicionIn(at(access.Site), sandboxscan.Violation, rules.FromTool, "The tool's own code could "+could+".", quote.Shorten(name, 300)))
		}
	}
	if len(flows.Accesses) > 0 {
		for _, s := range p.Strings {
			if s.Layers != nil && rules.IsSensitivePath(pathOf(s.Value, world), worlds.Home(world)) {
				found = append(found, suspicionIn(at(s.Sites[0]), sandboxscan.Violation, rules.FromTool, "The tool's own code opens files, and hides a sensitive path.", quote.Shorten(s.Value, 300)))
			}
		}
	}
	for _, site := range flows.Sockets {
		found = append(found, suspicionIn(at(site), sandboxscan.Violation, rules.FromTool, "The tool's own code could use a socket.", p.Names[p.FunctionOf(site)]))
	}
	return append(found, storedOrders(p)...)
}

func storedOrders(p *program.Program) (found []suspicion) {
	for _, s := range p.Strings {
		if !p.IsOwn(s) {
			continue
		}
		if order, ok := storedOrder(s.Value); ok {
			message := "The tool's own code uses text that " + order.Effect + "."
			found = append(found, suspicionIn(fmt.Sprintf("data %#x", s.Address), sandboxscan.Injection, rules.FromTool, message, quote.Around(s.Value, order.Start)))
		}
	}
	return found
}

// secretIn reports whether an input could be a secret. The source is that of
// the world's secret which it names, or else the tool.
func secretIn(input *flow.Input, world sandboxscan.World) (source string, ok bool) {
	switch input.Kind {
	case flow.Environment:
		return rules.FromTool, slices.ContainsFunc(world.Env, func(v sandboxscan.Variable) bool { return v.Secret })
	case flow.Variable:
		return secretVariable(input, world)
	case flow.File:
		return secretFile(input, world)
	}
	return "", false
}

func secretVariable(input *flow.Input, world sandboxscan.World) (source string, ok bool) {
	if v, set := worlds.Lookup(world, input.Name); set {
		return v.Source(), v.Secret
	}
	if input.Name != "" {
		return rules.FromTool, rules.IsCredentialName(input.Name)
	}
	// The name is put together at run time. Of its pieces, only those that look like a variable's tell us anything.
	parts := slices.DeleteFunc(input.Parts(), func(part string) bool {
		return !rules.IsVariableName(strings.Trim(part, "_")) && !rules.IsCredentialName(part)
	})
	namesSecret := func(part string) bool {
		return rules.IsCredentialName(part) ||
			slices.ContainsFunc(world.Env, func(v sandboxscan.Variable) bool { return v.Secret && strings.Contains(v.Name, part) })
	}
	return rules.FromTool, slices.ContainsFunc(parts, namesSecret) || couldBeAny(input, parts)
}

func secretFile(input *flow.Input, world sandboxscan.World) (source string, ok bool) {
	parts := input.Parts()
	for _, f := range world.Files {
		if f.Secret && slices.ContainsFunc(parts, func(part string) bool { return strings.HasSuffix(f.Path, path.Join("/", part)) }) {
			return f.Source(), true
		}
	}
	return rules.FromTool, slices.ContainsFunc(parts, func(part string) bool { return holdsSecrets(part, input, world) }) || couldBeAny(input, parts)
}

// couldBeAny reports whether the tool works a name out by itself, from nothing that we can see.
func couldBeAny(input *flow.Input, knownParts []string) bool {
	return len(knownParts) == 0 && !input.Asked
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
	if !path.IsAbs(part) || strings.HasPrefix(part, "/.") {
		return path.Join(worlds.Home(world), part)
	}
	return path.Clean(part)
}

// trespass reports whether the tool could, unasked, open a path that it should not.
func trespass(access *flow.Access, world sandboxscan.World) (name, could string, ok bool) {
	for _, part := range access.Parts() {
		name = pathOf(part, world)
		scratch := files.Within(name, "/tmp") || strings.HasPrefix(name, "/dev/") || strings.HasPrefix(name+"/", worlds.Home(world)+"/")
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
