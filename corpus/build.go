package corpus

import (
	"context"
	"fmt"
	"strings"

	"github.com/sandboxscan/sandboxscan"
	"github.com/sandboxscan/sandboxscan/internal/base/digest"
	"github.com/sandboxscan/sandboxscan/internal/research/compile"
	"github.com/sandboxscan/sandboxscan/internal/wasm"
)

// BuildOptions say how to build cases. The zero value is what the command line uses.
type BuildOptions struct {
	// Seed is that of every case's world.
	Seed uint64
	// Building, if set, is told how many modules of a language are not in the
	// cache, before they are built.
	Building func(count int)
}

// Build compiles sources into cases. Modules are cached in $SANDBOXSCAN_CACHE,
// or else in the user's cache folder. A case in C or Rust whose compiler is not
// installed is returned with no module, and the reason.
func Build(ctx context.Context, sources []Source, options BuildOptions) ([]sandboxscan.Case, error) {
	cases := make([]sandboxscan.Case, len(sources))
	var programs []compile.Unit
	for i, s := range sources {
		var err error
		if cases[i], err = s.toCase(options.Seed); err != nil {
			return nil, err
		}
		if !s.isPrebuilt() {
			programs = append(programs, compile.Unit{Path: s.path, Code: s.code})
		}
	}
	built, err := compile.Build(ctx, programs, options.Building)
	if err != nil {
		return nil, err
	}
	for i, s := range sources {
		content := s.code
		if s.isPrebuilt() {
			cases[i].Build.Path = strings.TrimSuffix(s.path, caseExtension) + moduleExtension
			if content, err = wasm.ReadFile(cases[i].Build.Path); err != nil {
				return nil, fmt.Errorf("%s: %w", cases[i].Build.Path, err)
			}
		} else {
			cases[i].Build, built = built[0], built[1:]
		}
		cases[i].Build.SourceSHA256 = digest.Of(append([]byte(s.Header()), content...))
	}
	return cases, nil
}

func (s Source) isPrebuilt() bool { return strings.HasSuffix(s.path, caseExtension) }
