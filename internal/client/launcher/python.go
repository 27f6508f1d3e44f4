package launcher

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

var (
	pythonValueFlags = strings.Fields(`--from --spec -w --with --with-editable --with-requirements -p --python --python-preference
		-i --index --index-url --default-index --extra-index-url --index-strategy -f --find-links -c --constraints --overrides
		--directory --project --cache-dir --config-file --env-file --prerelease --resolution --exclude-newer --link-mode
		-P --upgrade-package --refresh-package --reinstall-package --allow-insecure-host --keyring-provider --color --pip-args`)
	// The group is the name, without extras and version.
	requirement = regexp.MustCompile(`^([A-Za-z0-9][\w.-]*)(?:\[[\w, -]*\])?(?:[@=<>~!][\w.*,=<>~!+-]*)?$`)
)

// resolvePython finds the program that uvx or pipx would run, if it is installed.
func resolvePython(launcher, installer string, args []string) (Resolved, error) {
	for len(args) > 0 && strings.HasPrefix(args[0], "-") {
		if len(args) > 1 && slices.Contains(pythonValueFlags, args[0]) {
			args = args[1:]
		}
		args = args[1:]
	}
	cause := launcher + " downloads the server as it starts, and the sandbox has no network"
	if len(args) == 0 || !requirement.MatchString(args[0]) {
		return Resolved{}, unsupported(cause, "install the server, "+thenScan)
	}
	name := requirement.FindStringSubmatch(args[0])[1]
	candidates := []string{name}
	if home, err := os.UserHomeDir(); err == nil { // where both install, which is often not on PATH
		candidates = append(candidates, filepath.Join(home, ".local", "bin", name))
	}
	for _, candidate := range candidates {
		if path, err := exec.LookPath(candidate); err == nil {
			return Resolved{Command: append([]string{path}, args[1:]...), Floats: true}, nil
		}
	}
	return Resolved{}, unsupported(cause, "install the package that has "+name+" with "+installer+", then scan again")
}
