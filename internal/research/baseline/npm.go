package baseline

import (
	"context"
	"encoding/json"
	"path/filepath"

	"github.com/sandboxscan/sandboxscan/internal/base/timing"
	"github.com/sandboxscan/sandboxscan/internal/client/conda"
	"github.com/sandboxscan/sandboxscan/internal/client/launcher"
)

const nodePins = "node.conda.txt"

// wholeOutput keeps a scanner that ends with process.exit from losing the end of a long report.
const wholeOutput = "--import=data:text/javascript,process.stdout._handle.setBlocking(true)"

// node is the folder of the Node that all scanners from npm share.
var node timing.Shared[string]

// fromNPM returns a release whose program is Node, started in node_modules.
func fromNPM(version, lock string) release {
	return release{version, []string{lock, nodePins}, func(ctx context.Context) (program, error) {
		var parsed struct{ Packages map[string]json.RawMessage }
		if err := json.Unmarshal(pinned(lock), &parsed); err != nil {
			return program{}, err
		}
		prefix, err := node.Get(ctx, func(ctx context.Context) (string, error) {
			defer timing.StartPreparing(ctx)()
			return conda.Install(ctx, pinned(nodePins))
		})
		if err != nil {
			return program{}, err
		}
		manifest := parsed.Packages[""]
		modules, err := launcher.Install(ctx, manifest, pinned(lock))
		return newProgram(filepath.Join(prefix, "bin", "node"), []string{modules, prefix}, wholeOutput), err
	}}
}
