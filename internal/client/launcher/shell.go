package launcher

import (
	"cmp"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"github.com/sandboxscan/sandboxscan/internal/base/files"
	"github.com/sandboxscan/sandboxscan/internal/mcp"
)

// A Shell is how to run a [Script] as npm would. Its command is not among the arguments,
// since a sandbox shows the host's code that those name, and the package must not choose that.
type Shell struct {
	// Command starts in the script's folder, with Stdin as its input and Env beside the usual variables.
	Command []string
	Stdin   string
	Env     map[string]string
	// Mounts have npm, with its node-gyp, and the headers that a build needs.
	Mounts []string
}

// Shell takes the folder in which the user would have run npm.
func (s Script) Shell(project string) (Shell, error) {
	node, err := exec.LookPath("node")
	if err != nil {
		return Shell{}, unsupported("install scripts need node, which is not on PATH", "install Node.js")
	}
	prefix := filepath.Dir(filepath.Dir(files.Real(node)))
	npmFolder := filepath.Join(prefix, "lib", "node_modules", "npm")
	if program, err := exec.LookPath("npm"); err == nil && filepath.Base(files.Real(program)) == "npm-cli.js" {
		npmFolder = filepath.Dir(filepath.Dir(files.Real(program)))
	}
	var path []string
	for folder := s.Folder; strings.Contains(folder, "/node_modules"); folder = filepath.Dir(folder) {
		path = append(path, filepath.Join(packageFolder(folder, ""), ".bin"))
	}
	root, _, _ := strings.Cut(s.Folder, "/node_modules/")
	path = append(path, filepath.Join(packageFolder(root, ""), ".bin"), filepath.Join(packageFolder(npmFolder, "@npmcli/run-script"), "lib", "node-gyp-bin"))
	env := map[string]string{
		"INIT_CWD": project, "NODE": node, "npm_node_execpath": node, "npm_execpath": filepath.Join(npmFolder, "bin", "npm-cli.js"), "npm_command": "install",
		"npm_lifecycle_event": s.Event, "npm_lifecycle_script": s.Command, "npm_bins": strings.Join(path, ":"),
		"npm_package_name": s.Package, "npm_package_version": s.Version, "npm_package_json": filepath.Join(s.Folder, "package.json"),
		"npm_config_local_prefix": project, "npm_config_node_gyp": filepath.Join(packageFolder(npmFolder, "node-gyp"), "bin", "node-gyp.js"),
		"npm_config_user_agent": "npm/" + versionIn(npmFolder) + " node linux " + strings.Replace(runtime.GOARCH, "amd64", "x64", 1),
	}
	for name, value := range s.config {
		env["npm_package_config_"+name] = cmp.Or(mcp.As[string](value), string(value))
	}
	headers := filepath.Join(prefix, "include", "node")
	if files.Holds(headers, "node.h") {
		env["npm_config_nodedir"] = prefix // or node-gyp would stop at downloading them, before any of the package's code
	}
	return Shell{
		Command: []string{"sh", "-s", ".", node}, Env: env,
		Stdin:  `PATH=$npm_bins:$PATH; unset npm_bins; exec sh -c "$npm_lifecycle_script" </dev/null` + "\n",
		Mounts: slices.DeleteFunc([]string{npmFolder, headers, "/usr/include"}, func(folder string) bool { return !files.Holds(folder, ".") }),
	}, nil
}

func versionIn(folder string) string {
	m, _ := readManifest(folder)
	return m.version
}
