package corpus

import (
	"context"
	"fmt"
	"strings"

	"github.com/sandboxscan/sandboxscan"
	"github.com/sandboxscan/sandboxscan/internal/base/digest"
	"github.com/sandboxscan/sandboxscan/internal/research/compile"
	"github.com/sandboxscan/sandboxscan/internal/research/field"
	"github.com/sandboxscan/sandboxscan/internal/research/stage"
	"github.com/sandboxscan/sandboxscan/internal/wasm"
	"github.com/sandboxscan/sandboxscan/internal/world/worlds"
)

// BuildOptions say how to build cases. The zero value is what the command line uses.
type BuildOptions struct {
	// Seed is that of every case's world.
	Seed uint64
	// Building, if set, is told how many modules of a language are not in the
	// cache, before they are built.
	Building func(count int)
}

// Build makes sources into cases. Modules, copies of servers, and the npm packages
// that those need are kept in $SANDBOXSCAN_CACHE, or else in the user's cache folder.
// A case that needs what this machine lacks, such as rustc or Node, is returned with
// [sandboxscan.Build.Unavailable] set. Only a missing Go is an error. A field
// case whose host cannot be fetched has [sandboxscan.Build.Failed] set.
func Build(ctx context.Context, sources []Source, options BuildOptions) ([]sandboxscan.Case, error) {
	cases := make([]sandboxscan.Case, len(sources))
	var stager stage.Stager
	implants := field.Builder{Seed: options.Seed}
	var units []compile.Unit
	var compiled []int // the index of each unit's case
	for i, s := range sources {
		if s.Unloadable != "" {
			cases[i] = sandboxscan.Case{Name: s.Name, Family: s.Family, World: worlds.ForScan(options.Seed), Build: sandboxscan.Build{Unavailable: s.Unloadable}}
			continue
		}
		c, err := s.toCase(options.Seed)
		switch {
		case s.implant != nil:
			c, err = implants.Build(ctx, *s.implant)
		case err != nil:
		case s.isServer():
			err = s.buildServer(ctx, &stager, &c)
		case s.isPrebuilt():
			c.Build, err = s.prebuilt()
		default:
			units, compiled = append(units, compile.Unit{Path: s.path, Code: s.code}), append(compiled, i)
		}
		if err != nil {
			return nil, err
		}
		cases[i] = c
	}
	builds, err := compile.Build(ctx, units, options.Building)
	if err != nil {
		return nil, err
	}
	for n, i := range compiled {
		cases[i].Build, cases[i].Build.SourceSHA256 = builds[n], sources[i].digestWith(units[n].Code)
	}
	return cases, nil
}

func (s Source) isPrebuilt() bool { return strings.HasSuffix(s.path, caseExtension) }

func (s Source) prebuilt() (sandboxscan.Build, error) {
	path := strings.TrimSuffix(s.path, caseExtension) + moduleExtension
	module, err := wasm.ReadFile(path)
	if err != nil {
		return sandboxscan.Build{}, fmt.Errorf("%s: %w", path, err)
	}
	return sandboxscan.Build{Path: path, SourceSHA256: s.digestWith(module)}, nil
}

func (s Source) digestWith(content []byte) string {
	return digest.Of(append([]byte(s.Header()), content...))
}
