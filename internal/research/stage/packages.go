package stage

import (
	"bytes"
	"context"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/sandboxscan/sandboxscan/internal/base/files"
	"github.com/sandboxscan/sandboxscan/internal/client/launcher"
)

const nodeModules = "node_modules"

// packages checks that a server's needs are met. For one in Node, it returns the
// folder of packages to link beside it, if any.
func (s *Stager) packages(ctx context.Context, program string, server Server) (modules string, err error) {
	if languages[server.Entry] == node {
		return s.nodePackages(ctx, server)
	}
	for _, name := range server.Needs {
		code := fmt.Sprintf("import importlib.util; assert importlib.util.find_spec(%q)", name)
		if err := s.evaluate(ctx, program, python, code); err != nil {
			return "", fmt.Errorf("the first python3 on PATH lacks the package %s; install it in a virtual environment, and activate that", name)
		}
	}
	return "", nil
}

// nodePackages prefers what the user has installed, and else fetches what the nearest package.json names.
func (s *Stager) nodePackages(ctx context.Context, server Server) (modules string, err error) {
	lacks := func(name string) bool {
		manifest := path.Join(name, "package.json")
		_, err := os.Stat(filepath.Join(modules, manifest))
		return server.Files[path.Join(nodeModules, manifest)] == nil && (modules == "" || err != nil)
	}
	modules = installedAbove(server.Folder)
	if !slices.ContainsFunc(server.Needs, lacks) {
		return modules, nil
	}
	if manifest, lock := server.nearestWithDependencies(); manifest != nil {
		modules, err = s.once(string(manifest)+string(lock), func() (string, error) { return launcher.Install(ctx, manifest, lock) })
	}
	if i := slices.IndexFunc(server.Needs, lacks); i >= 0 && err == nil {
		err = fmt.Errorf("the package %s is not installed, nor among the dependencies in a package.json beside the case or above it", server.Needs[i])
	}
	return modules, err
}

// installedAbove returns the nearest node_modules from a case's folder upwards, as Node would
// find it. It skips the case's own, which is copied with the case's files, unless that is a link to elsewhere.
func installedAbove(folder string) string {
	for above := folder; folder != "" && above != filepath.Dir(above); above = filepath.Dir(above) {
		modules := files.Real(filepath.Join(above, nodeModules))
		if info, err := os.Stat(modules); err == nil && info.IsDir() && !files.Within(modules, folder) {
			return modules
		}
	}
	return ""
}

func (s Server) nearestWithDependencies() (manifest, lock []byte) {
	for up := range s.depth() + 1 {
		folder := strings.Repeat("../", up)
		if manifest := s.Files[folder+"package.json"]; bytes.Contains(manifest, []byte(`"dependencies"`)) {
			return manifest, s.Files[folder+"package-lock.json"]
		}
	}
	return nil, nil
}
