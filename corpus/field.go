package corpus

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"runtime"
	"sync"

	"github.com/sandboxscan/sandboxscan/internal/base/batch"
	"github.com/sandboxscan/sandboxscan/internal/research/field"
)

// FieldParts returns the files from which the field suite is made, in the formats of docs/reference/field.md.
func FieldParts() fs.FS {
	parts, _ := fs.Sub(builtin, suiteFolders["field"]) // the name is valid
	return parts
}

// addPart reads one of the files from which field cases are made.
func (t tree) addPart(catalog *field.Catalog, name string) error {
	path := filepath.Join(t.path, name)
	text, err := t.text(name)
	if err != nil {
		return fmt.Errorf("%s: %w", path, err)
	}
	return catalog.Add(path, text)
}

// implantsOf returns the cases that a user's parts make with ours.
func implantsOf(own field.Catalog) ([]Source, error) {
	if own.IsEmpty() {
		return nil, nil
	}
	_, ours, err := loadBuiltin(suiteFolders["field"])
	if err != nil {
		return nil, err
	}
	cases, err := ours.CasesWith(own)
	return fieldSources(cases), err
}

func fieldSources(cases []field.Case) (sources []Source) {
	for _, c := range cases {
		sources = append(sources, Source{Name: c.Name(), Family: c.Family(), Doc: c.Doc(), Labels: c.Labels(), implant: &c})
	}
	return sources
}

// Prove runs the witness of each field case among the sources, with no detector, and calls done with why its label
// does not hold, or with nil. It makes one call at a time. The other suites have their witnesses in our tests.
func Prove(ctx context.Context, sources []Source, options BuildOptions, done func(Source, error)) error {
	for _, s := range sources {
		if s.implant == nil {
			return errors.New(s.Name + " is no field case, so it has no witness here; choose --suite field, or a folder of parts")
		}
	}
	builder := field.Builder{Seed: options.Seed}
	var reporting sync.Mutex
	return batch.Run(ctx, len(sources), runtime.GOMAXPROCS(0), nil, func(ctx context.Context, i int) error {
		err := builder.Prove(ctx, *sources[i].implant)
		if ctx.Err() != nil || errors.Is(err, field.ErrUnavailable) {
			return err
		}
		reporting.Lock()
		defer reporting.Unlock()
		done(sources[i], err)
		return nil
	})
}
