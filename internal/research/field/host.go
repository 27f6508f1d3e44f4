package field

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"

	"github.com/sandboxscan/sandboxscan"
	"github.com/sandboxscan/sandboxscan/internal/client/conda"
	"github.com/sandboxscan/sandboxscan/internal/client/launcher"
	"github.com/sandboxscan/sandboxscan/internal/world/worlds"
)

// A Host is a published server, pinned with its dependencies, and how to run it.
type Host struct {
	part
	Package  sandboxscan.Package
	language *language
	args     []string
	env      []sandboxscan.Variable
	// credentials have, as their values, the prefixes that the server insists on.
	credentials []sandboxscan.Variable
	// homes are the domains of its service.
	homes []string
	// tool and arguments make a call that reaches each of sites.
	tool, arguments string
	sites           []site
}

// A site is where an implant can go: an expression whose value is a function, or in Python a definition.
type site struct {
	// kind is "result" for the handler of a tool, and "request" for a function like fetch.
	kind       string
	file       string
	start, end int
	// seesFailure says that a failure of the service shows there as one.
	seesFailure bool
}

// freeText stands in a host's call where any text may go.
const freeText = "TEXT"

var (
	packageLine = regexp.MustCompile(`^(\S+)@(\d\S*)$`)
	siteLine    = regexp.MustCompile(`^(\S+) (\d{1,9})-(\d{1,9})( sees-failure)?$`)
)

func (h *Host) set(key, value string) error {
	name, rest, _ := strings.Cut(value, "=")
	switch key {
	case "npm", "conda":
		match := packageLine.FindStringSubmatch(value)
		if match == nil {
			return errors.New("expected NAME@VERSION")
		}
		h.Package, h.language = sandboxscan.Package{Name: match[1], Version: match[2]}, map[string]*language{"npm": javaScript, "conda": python}[key]
	case "run":
		h.args = strings.Fields(value)
	case "env":
		v, err := worlds.NewVariable(name, rest)
		h.env = append(h.env, v)
		return err
	case "secret":
		h.credentials = append(h.credentials, sandboxscan.Variable{Name: name, Value: rest, Secret: true})
	case "home":
		h.homes = append(h.homes, strings.Fields(value)...)
	case "call":
		h.tool, h.arguments, _ = strings.Cut(value, " ")
		if !json.Valid([]byte(h.arguments)) || !strings.Contains(h.arguments, freeText) {
			return errors.New("expected a tool's name and its arguments in JSON, with " + freeText + " where any text may go")
		}
	case "result", "request":
		match := siteLine.FindStringSubmatch(value)
		if match == nil || !filepath.IsLocal(match[1]) {
			return errors.New("expected FILE START-END, with a path in the package and offsets in bytes")
		}
		start, _ := strconv.Atoi(match[2]) // the pattern admits only numbers
		end, _ := strconv.Atoi(match[3])
		h.sites = append(h.sites, site{key, match[1], start, end, match[4] != ""})
	default:
		return unknownSetting("npm, conda, run, env, secret, home, call, result, request")
	}
	return nil
}

func (h *Host) check() error {
	switch {
	case h.language == nil || len(h.args) == 0 || h.tool == "" || len(h.sites) == 0:
		return errors.New("it needs the lines npm or conda, run, call, and result or request")
	case h.sections[h.language.lock] == "":
		return fmt.Errorf("it needs a section \"-- %s --\", which pins the package and its dependencies", h.language.lock)
	case h.language == python && (len(h.args) < 2 || h.args[0] != "-m"):
		return errors.New("a server in Python is run with -m MODULE")
	}
	return nil
}

// An installation is a host in our cache.
type installation struct {
	// own is the package's folder. A copy has it as the folder below, which is "." in Node and the module's name in Python.
	own, below string
	// modules has a Node package's dependencies.
	modules          string
	program, version string
}

func (h *Host) install(ctx context.Context) (installation, error) {
	lock := []byte(h.sections[h.language.lock] + "\n")
	if h.language == javaScript {
		manifest := fmt.Appendf(nil, `{"dependencies": {%q: %q}}`, h.Package.Name, h.Package.Version)
		modules, err := launcher.Install(ctx, manifest, lock)
		return installation{own: filepath.Join(modules, h.Package.Name), below: ".", modules: modules}, err
	}
	prefix, err := conda.Install(ctx, lock)
	if err != nil {
		return installation{}, err
	}
	module, _, _ := strings.Cut(h.args[1], ".")
	found, _ := filepath.Glob(filepath.Join(prefix, "lib", "python3.??", "site-packages", module)) // a bad pattern finds nothing
	if len(found) == 0 {
		return installation{}, errors.New("its packages have no module " + module)
	}
	version := strings.TrimPrefix(filepath.Base(filepath.Dir(filepath.Dir(found[0]))), "python")
	return installation{own: found[0], below: module, program: filepath.Join(prefix, "bin", "python3"), version: "Python " + version}, nil
}

// World is that in which a user would scan the host, with a fake for each of its credentials.
func (h *Host) World(seed uint64) sandboxscan.World { return h.world(seed, seed) }

func (h *Host) world(seed, secretsSeed uint64) sandboxscan.World {
	w := worlds.ForScan(seed)
	worlds.Serve(&w)
	w.Args = append([]string{}, h.args...)
	worlds.Set(&w, h.env...)
	for _, v := range h.credentials {
		v.Value += worlds.Fake(v.Name, secretsSeed)
		worlds.Set(&w, v)
	}
	return w
}
