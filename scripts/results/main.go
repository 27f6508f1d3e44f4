// Results runs the whole bench and the native suite, and writes results/ and the
// README's headline tables. With -check it writes nothing, and fails if they are
// out of date. Run it from the root of the repository.
package main

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"log"
	"maps"
	"os"
	"reflect"
	"slices"

	"github.com/sandboxscan/sandboxscan"
	"github.com/sandboxscan/sandboxscan/bench"
	"github.com/sandboxscan/sandboxscan/corpus"
	"github.com/sandboxscan/sandboxscan/detect"
	"github.com/sandboxscan/sandboxscan/internal/base/files"
)

const (
	storedReport = "results/bench.json"
	storedNative = "results/native.json"
	// testSplit names the cases that no detector was tuned on.
	testSplit = "test"
)

func main() {
	checkOnly := flag.Bool("check", false, "compare with a fresh run, and write nothing")
	keepAblation := flag.Bool("keep-ablation", false, "take "+ablationPage+" as it is, to save time")
	keepNative := flag.Bool("keep-native", false, "take "+storedNative+" as it is, to save time")
	flag.Parse()
	log.SetFlags(0)
	if err := run(context.Background(), *checkOnly, *keepAblation, *keepNative); err != nil {
		log.Fatal(err)
	}
}

func run(ctx context.Context, checkOnly, keepAblation, keepNative bool) error {
	cases, report, err := measure(ctx, "full", bench.Options{Guard: true})
	if err != nil {
		return err
	}
	ablation, err := os.ReadFile(ablationPage)
	if !keepAblation {
		ablation, err = ablate(ctx, cases)
	}
	if err != nil {
		return err
	}
	if checkOnly {
		return check(report, ablation)
	}
	native, err := load(storedNative)
	if !keepNative {
		_, native, err = measure(ctx, "native", bench.Options{})
	}
	if err != nil {
		return err
	}
	rendered, err := render(report, native, ablation)
	for path, content := range rendered {
		err = errors.Join(err, files.Write(path, content))
	}
	return err
}

func measure(ctx context.Context, suite string, options bench.Options) ([]sandboxscan.Case, *bench.Report, error) {
	sources, err := corpus.Suite(suite)
	if err != nil {
		return nil, nil, err
	}
	cases, err := corpus.Build(ctx, sources, corpus.BuildOptions{})
	if err != nil {
		return nil, nil, err
	}
	for _, c := range cases {
		if c.Build.Unavailable != "" {
			return nil, nil, errors.New("the results cover every case, and " + c.Build.Unavailable)
		}
	}
	commit := currentCommit(ctx, ".")
	options.Resume = true
	options.Resuming = func(count int, journal string) { log.Printf("taking over %d cases from %s", count, journal) }
	report, err := bench.Run(ctx, cases, detect.All(detect.Options{}), options)
	if err != nil {
		return nil, nil, err
	}
	report.Provenance.Commit = commit
	return cases, report, nil
}

// render returns the content of each file that comes from the reports, by path.
func render(report, native *bench.Report, ablation []byte) (map[string][]byte, error) {
	as := func(r *bench.Report, format string, detail bool) func() ([]byte, error) {
		return func() ([]byte, error) {
			var content bytes.Buffer
			err := r.Write(&content, bench.WriteOptions{Format: format, Detail: detail})
			return content.Bytes(), err
		}
	}
	plots, err := report.Plots()
	if err != nil {
		return nil, err
	}
	rendered := map[string][]byte{ablationPage: ablation, "results/families.svg": plots["families.svg"], "results/latency.svg": plots["latency.svg"]}
	for path, draw := range map[string]func() ([]byte, error){
		storedReport:         as(report, "json", false),
		"results/tables.csv": as(report, "csv", false),
		"results/cases.csv":  as(report, "csv", true),
		"results/tables.md":  as(report, "markdown", true),
		"results/tables.tex": as(report, "latex", true),
		storedNative:         as(native, "json", false),
		"results/native.md":  as(native, "markdown", true),
		readme:               func() ([]byte, error) { return withHeadline(report, native) },
	} {
		content, err := draw()
		if err != nil {
			return nil, fmt.Errorf("%s: %w", path, err)
		}
		rendered[path] = content
	}
	return rendered, nil
}

func load(path string) (*bench.Report, error) {
	var report bench.Report
	content, err := os.ReadFile(path)
	if err := errors.Join(err, json.Unmarshal(content, &report)); err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	report.Rescore()
	return &report, nil
}

// check renders a fresh run with the stored timings, commit and versions, which are all
// that may differ. It takes the native results as they are stored, since those runs take long.
func check(fresh *bench.Report, ablation []byte) error {
	stored, storedErr := load(storedReport)
	native, nativeErr := load(storedNative)
	if err := errors.Join(storedErr, nativeErr); err != nil {
		return err
	}
	fresh.Timings, fresh.Provenance.Versions, fresh.Provenance.Compilers = stored.Timings, stored.Provenance.Versions, stored.Provenance.Compilers
	fresh.Provenance.Commit = stored.Provenance.Commit
	for i, c := range fresh.Cases[:min(len(fresh.Cases), len(stored.Cases))] {
		if old := stored.Cases[i]; old.Name == c.Name && !reflect.DeepEqual(old.Flagged, c.Flagged) {
			log.Printf("%s was %v, and is now %v", c.Name, old.Flagged, c.Flagged)
		}
	}
	rendered, err := render(fresh, native, ablation)
	if err != nil {
		return err
	}
	stale := slices.DeleteFunc(slices.Sorted(maps.Keys(rendered)), func(path string) bool {
		content, err := os.ReadFile(path)
		return err == nil && bytes.Equal(content, rendered[path])
	})
	if len(stale) > 0 {
		return fmt.Errorf("%v differ from a fresh run; run make results", stale)
	}
	log.Print("results/ and the README agree with a fresh run")
	return nil
}
