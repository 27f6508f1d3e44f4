package launcher

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/dustin/go-humanize"

	"github.com/sandboxscan/sandboxscan/internal/base/child"
	"github.com/sandboxscan/sandboxscan/internal/base/files"
)

const fetchLimit = 5 * time.Minute

// noPrograms is loaded into npm to keep it from starting any program, which an
// install from a registry never needs. Older versions of npm lack --allow-git,
// and run a git dependency's prepare script in spite of --ignore-scripts.
const (
	noProgramsFile = "no-programs.cjs"
	noPrograms     = `require("child_process").ChildProcess.prototype.spawn = () => {
  throw Object.assign(new Error("npm may start no program"), { code: "ENOPROGRAMS" });
};
`
)

func npm(ctx context.Context, dir string, args ...string) *exec.Cmd {
	cmd := child.Command(ctx, "npm", append([]string{"--no-update-notifier", "--logs-max=0", "--color=false"}, args...)...)
	cmd.Dir = dir
	return cmd
}

// Install returns a node_modules folder with the dependencies of a package.json.
// It fetches them into our cache on first use, with their scripts off. The lock may be nil.
func Install(ctx context.Context, packageJSON, lock []byte) (string, error) {
	var m manifest
	if err := json.Unmarshal(packageJSON, &m); err != nil {
		return "", fmt.Errorf("package.json: %w", err)
	}
	r := request{lock: lock}
	r.manifest, _ = json.Marshal(map[string]map[string]string{"dependencies": m.Dependencies}) // strings always encode
	for _, name := range slices.Sorted(maps.Keys(m.Dependencies)) {
		s, err := parseSpec(name + "@" + m.Dependencies[name])
		if err != nil {
			return "", err
		}
		r.specs = append(r.specs, s)
	}
	root, err := fetch(ctx, r)
	use(root, false)
	return filepath.Join(root, "node_modules"), err
}

// fetch returns a folder of our cache that has the packages, and installs them
// if there is none. The folder appears only when it is whole.
func fetch(ctx context.Context, r request) (root string, err error) {
	cache, err := cacheFolder()
	if err != nil {
		return "", files.CacheError(err)
	}
	root = fetchedFolder(cache, r)
	if hasManifests(root, r) {
		return root, nil
	}
	if err := os.MkdirAll(cache, 0o700); err != nil {
		return "", files.CacheError(err)
	}
	work, err := os.MkdirTemp(cache, partialPrefix)
	if err != nil {
		return "", files.CacheError(err)
	}
	defer os.RemoveAll(work)
	if err := install(ctx, r, work); err != nil {
		return "", err
	}
	if sizeOf(work) > maxCached {
		return "", unsupported(r.String()+" takes over "+humanize.IBytes(maxCached)+", which is the limit of our cache", "if you trust it, install it yourself, then scan again")
	}
	defer trim(cache, maxCached)
	if !hasManifests(root, r) { // another scan may have installed them meanwhile
		os.RemoveAll(root)
	}
	if err := os.Rename(work, root); err != nil && !hasManifests(root, r) {
		return "", files.CacheError(err)
	}
	return root, nil
}

func install(ctx context.Context, r request, work string) error {
	contents := map[string]string{"package.json": "{}\n", noProgramsFile: noPrograms}
	named := r.specTexts()
	if r.lock != nil {
		// npm looks up a package that is named to it anew, and would pass over the lock's hash for it.
		contents["package.json"], contents["package-lock.json"], named = string(r.manifest), string(r.lock), nil
	}
	for name, content := range contents {
		if err := os.WriteFile(filepath.Join(work, name), []byte(content), 0o666); err != nil {
			return files.CacheError(err)
		}
	}
	limited, cancel := context.WithTimeout(ctx, fetchLimit)
	defer cancel()
	// With --prefix, npm looks for no project, and so for no .npmrc, above the folder.
	cmd := npm(limited, work, append([]string{
		"install", "--prefix=" + work, "--global=false", "--save", "--no-audit", "--no-fund", "--loglevel=error", "--ignore-scripts",
		"--allow-git=none", "--allow-remote=none", "--allow-file=none", "--allow-directory=none", "--",
	}, named...)...)
	cmd.Env = append(cmd.Environ(), "NODE_OPTIONS="+os.Getenv("NODE_OPTIONS")+" --require ./"+noProgramsFile)
	output, err := cmd.CombinedOutput()
	switch {
	case ctx.Err() != nil:
		return ctx.Err()
	case errors.Is(err, exec.ErrNotFound):
		return unsupported("fetching a package needs npm, which is not on PATH", "install Node.js")
	case limited.Err() != nil:
		return unsupported(fmt.Sprintf("npm did not install %s within %v", r, fetchLimit), "install it yourself, then scan again")
	case err != nil || !hasManifests(work, r):
		return installError(r, string(output))
	}
	return nil
}

var npmErrorCode = regexp.MustCompile(`(?m)^npm \S+ code (\w+)`)

// installError takes only the code from npm's output, which quotes the package's own text.
func installError(r request, output string) error {
	cause, code := "npm cannot install "+r.String(), ""
	if match := npmErrorCode.FindStringSubmatch(output); match != nil {
		code = match[1]
		cause += " (" + code + ")"
	}
	switch {
	case code == "E404" || code == "ETARGET":
		return unsupported(cause+": the registry lacks it or one of its dependencies", "check the name and the version")
	case code == "EINTEGRITY":
		return unsupported(cause+": the hash of it or of one of its dependencies differs from the lock's", "check that your registry serves the published files")
	case code == "ENOPROGRAMS" || strings.HasPrefix(code, "EALLOW"):
		return unsupported(cause+": it depends on a git repository, a URL or a path, which --fetch refuses", "if you trust it, install it yourself, then scan again")
	}
	return unsupported(cause, "check the network and npm's settings; npm install --ignore-scripts --dry-run, with the package's name, shows the details")
}
