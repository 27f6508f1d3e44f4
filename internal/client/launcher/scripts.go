package launcher

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/sandboxscan/sandboxscan"
	"github.com/sandboxscan/sandboxscan/internal/base/files"
	"github.com/sandboxscan/sandboxscan/internal/mcp"
)

// events are those at which npm runs a script of a package from a registry, in order.
var events = []string{"preinstall", "install", "postinstall"}

// impliedBuild is the install script of a package that has a binding.gyp, and no script to build it.
const impliedBuild = "node-gyp rebuild"

// A Script is a command that npm would run in a package's folder as it installs it.
type Script struct {
	// Package, Version and Command are the package's own text.
	Package, Version string
	Event, Command   string
	Folder           string

	config mcp.Object
}

// Scripts returns the install scripts of a package and of its dependencies, in the order in which npm runs them.
//
// npm goes by what the registry says of a package, and other installers by its package.json. The two
// can differ, so both count. If the registry cannot be asked, the error comes with the other scripts.
func (p Package) Scripts(ctx context.Context) (scripts []Script, err error) {
	root := files.Real(p.root)
	lock := readLock(filepath.Join(root, "package-lock.json"))
	published, err := publishedScripts(ctx, root, lock)
	for _, location := range installedIn(root) {
		folder := filepath.Join(root, location)
		m, _ := readManifest(folder) // npm finds no scripts in a broken one either
		inRegistry, notAsked := parseManifest(published[location])
		for _, event := range events {
			commands := []string{m.scriptAt(event, folder)}
			if notAsked == nil {
				commands = append(commands, inRegistry.scriptAt(event, folder))
			}
			for _, command := range slices.Compact(commands) {
				if command != "" {
					scripts = append(scripts, Script{nameAt(location, lock), cmp.Or(lock[location].Version, m.version), event, command, folder, m.config})
				}
			}
		}
	}
	slices.SortStableFunc(scripts, func(a, b Script) int { return slices.Index(events, a.Event) - slices.Index(events, b.Event) })
	return scripts, err
}

// scriptAt returns the command for an event in the package's folder, or "".
func (m manifest) scriptAt(event, folder string) string {
	leavesBuild := m.scripts.Text("preinstall")+m.scripts.Text("install") == "" && !m.noGyp
	if event == "install" && leavesBuild && isRegular(filepath.Join(folder, "binding.gyp")) {
		return impliedBuild
	}
	return m.scripts.Text(event)
}

// installedIn returns the folder of each package below a root, relative to that, the shallowest first.
// It goes by the disk, since a package can bring others that no lock file lists.
func installedIn(root string) (locations []string) {
	for queue := []string{"node_modules"}; len(queue) > 0; queue = queue[1:] {
		for _, location := range foldersIn(root, queue[0]) {
			packages := []string{location}
			if strings.HasPrefix(filepath.Base(location), "@") {
				packages = foldersIn(root, location)
			}
			for _, location := range packages {
				locations, queue = append(locations, location), append(queue, location+"/node_modules")
			}
		}
	}
	return locations
}

func foldersIn(root, location string) (folders []string) {
	entries, _ := os.ReadDir(filepath.Join(root, location)) // most packages have no node_modules
	for _, entry := range entries {
		if entry.IsDir() {
			folders = append(folders, location+"/"+entry.Name())
		}
	}
	return folders
}

// nameAt returns the name by which the registry knows a package, whatever its package.json claims.
func nameAt(location string, lock map[string]locked) string {
	const modules = "node_modules/"
	return cmp.Or(lock[location].Name, location[strings.LastIndex(location, modules)+len(modules):])
}

const (
	// publishedFile keeps the registry's answers beside node_modules, so that a later scan needs no network.
	publishedFile = "published-scripts.json"
	// mostAsked bounds the questions, each of which starts npm.
	mostAsked = 50
)

// publishedScripts returns, by location, a manifest with what the registry says of the scripts of each package that may have any.
func publishedScripts(ctx context.Context, root string, lock map[string]locked) (mcp.Object, error) {
	if content, err := files.ReadRegular(filepath.Join(root, publishedFile), maxLock); err == nil {
		return mcp.As[mcp.Object](content), nil
	}
	published := mcp.Object{}
	for _, location := range slices.Sorted(maps.Keys(lock)) {
		l, folder := lock[location], filepath.Join(root, location)
		mayHaveAny := l.HasInstallScript || isRegular(filepath.Join(folder, "binding.gyp"))
		if !mayHaveAny || l.InBundle || !strings.HasPrefix(location, "node_modules/") || !files.Holds(folder, ".") {
			continue
		}
		if len(published) == mostAsked {
			return published, unsupported(fmt.Sprintf("over %d of its packages have install scripts, which is the limit", mostAsked), "read the rest yourself")
		}
		scripts, err := askForScripts(ctx, nameAt(location, lock)+"@"+l.Version)
		if err != nil {
			return published, err
		}
		published[location] = scripts
	}
	// The cache may be read-only, and then the next scan asks again.
	_ = files.Write(filepath.Join(root, publishedFile), mcp.Encode(published))
	return published, nil
}

func askForScripts(ctx context.Context, name string) ([]byte, error) {
	s, err := parseSpec(name)
	if err != nil {
		return nil, err
	}
	work, err := scratchForNpm()
	defer os.RemoveAll(work)
	if err != nil {
		return nil, err
	}
	answer, err := npm.run(ctx, work, s.String(), "view", "--json", "--fetch-retries=0", "--", s.String())
	if errors.Is(err, errors.ErrUnsupported) {
		return nil, unsupported("the registry could not be asked which install scripts it gives for "+s.String(), "check the network and npm's settings")
	}
	if list := mcp.As[[]json.RawMessage](answer); len(list) == 1 { // as newer versions of npm print it
		answer = list[0]
	}
	said := mcp.As[mcp.Object](answer)
	return mcp.Encode(mcp.Object{"scripts": said["scripts"], "gypfile": said["gypfile"]}), err
}

// AfterScripts corrects a resolved command for the files that install scripts left, since one may put a binary in place of the program.
func AfterScripts(command []string, left []sandboxscan.File) []string {
	isReplaced := slices.ContainsFunc(left, func(f sandboxscan.File) bool {
		return len(command) > 1 && f.Path == command[1] && bytes.HasPrefix(f.Content, []byte("\x7fELF"))
	})
	if isReplaced && command[0] == "node" {
		return command[1:]
	}
	return command
}
