package bench

import (
	"fmt"
	"path"
	"runtime"
	"slices"
	"strings"

	"github.com/sandboxscan/sandboxscan/internal/base/digest"
	"github.com/sandboxscan/sandboxscan/internal/base/version"
)

// Provenance is what it takes to repeat a bench.
type Provenance struct {
	// Seed is that of the cases' worlds.
	Seed uint64 `json:"seed"`
	// Commit is that of sandboxscan, with "+dirty" if its clone had changes. It is empty if the build did not record one.
	Commit string `json:"commit,omitempty"`
	// CorpusSHA256 covers the name, family and source of each case, built or left out.
	CorpusSHA256 string `json:"corpus_sha256"`
	// Versions are of the harness: "go", "platform" and, where the build recorded
	// them, "sandboxscan", "wazero" and "gonum".
	Versions map[string]string `json:"versions"`
	// Compilers are those that built the cases.
	Compilers []string `json:"compilers"`
}

func newProvenance(all []*judgement) Provenance {
	p := Provenance{Commit: version.OwnCommit(), Versions: versions(), Compilers: []string{}}
	var lines []string
	for _, j := range all {
		c := j.of
		p.Seed = c.World.Seed
		lines = append(lines, fmt.Sprintf("%q %q %s\n", c.Family, c.Name, c.Build.SourceSHA256))
		if c.Build.Compiler != "" && !slices.Contains(p.Compilers, c.Build.Compiler) {
			p.Compilers = append(p.Compilers, c.Build.Compiler)
		}
	}
	slices.Sort(lines)
	p.CorpusSHA256 = digest.Of([]byte(strings.Join(lines, "")))
	return p
}

func versions() map[string]string {
	versions := map[string]string{"go": strings.TrimPrefix(runtime.Version(), "go"), "platform": runtime.GOOS + "/" + runtime.GOARCH}
	for _, module := range []string{version.Module, "github.com/tetratelabs/wazero", "gonum.org/v1/gonum"} {
		if recorded := version.Of(module); recorded != "" {
			versions[path.Base(module)] = recorded
		}
	}
	return versions
}
