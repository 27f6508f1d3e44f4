// Results runs the whole bench, and writes results/ and the README's headline
// table. With -check it writes nothing, and fails if they are out of date.
// Run it from the root of the repository.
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
	// testSplit names the cases that no detector was tuned on.
	testSplit = "test"
)

func main() {
	checkOnly := flag.Bool("check", false, "compare with a fresh run, and write nothing")
	keepAblation := flag.Bool("keep-ablation", false, "take "+ablationPage+" as it is, to save time")
	flag.Parse()
	log.SetFlags(0)
	if err := run(context.Background(), *checkOnly, *keepAblation); err != nil {
		log.Fatal(err)
	}
}

func run(ctx context.Context, checkOnly, keepAblation bool) error {
	cases, err := buildAll(ctx)
	if err != nil {
		return err
	}
	report, err := bench.Run(ctx, cases, detect.All(detect.Options{}), bench.Options{Guard: true})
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
	return write(report, ablation)
}

func buildAll(ctx context.Context) ([]sandboxscan.Case, error) {
	sources, err := corpus.Suite("full")
	if err != nil {
		return nil, err
	}
	cases, err := corpus.Build(ctx, sources, corpus.BuildOptions{})
	if err != nil {
		return nil, err
	}
	for _, c := range cases {
		if c.Build.Unavailable != "" {
			return nil, errors.New("the results cover every case, and " + c.Build.Unavailable)
		}
	}
	return cases, nil
}

// render returns the content of each file that comes from a report, by path.
func render(report *bench.Report, ablation []byte) (map[string][]byte, error) {
	rendered := map[string][]byte{ablationPage: ablation}
	for path, options := range map[string]bench.WriteOptions{
		storedReport:         {Format: "json"},
		"results/tables.csv": {Format: "csv"},
		"results/cases.csv":  {Format: "csv", Detail: true},
		"results/tables.md":  {Format: "markdown", Detail: true},
		"results/tables.tex": {Format: "latex", Detail: true},
	} {
		var content bytes.Buffer
		if err := report.Write(&content, options); err != nil {
			return nil, err
		}
		rendered[path] = content.Bytes()
	}
	for path, draw := range map[string]func(*bench.Report) ([]byte, error){
		"results/families.svg": plotFamilies,
		"results/latency.svg":  plotLatency,
		readme:                 withHeadline,
	} {
		var err error
		if rendered[path], err = draw(report); err != nil {
			return nil, fmt.Errorf("%s: %w", path, err)
		}
	}
	return rendered, nil
}

func write(report *bench.Report, ablation []byte) error {
	rendered, err := render(report, ablation)
	if err := errors.Join(err, os.MkdirAll("results", 0o777)); err != nil {
		return err
	}
	for path, content := range rendered {
		if err := files.Write(path, content); err != nil {
			return err
		}
	}
	return nil
}

// check renders a fresh run with the stored timings and versions, which are
// all that may differ.
func check(fresh *bench.Report, ablation []byte) error {
	var stored bench.Report
	content, err := os.ReadFile(storedReport)
	if err := errors.Join(err, json.Unmarshal(content, &stored)); err != nil {
		return fmt.Errorf("%s: %w", storedReport, err)
	}
	fresh.Timings, fresh.Provenance.Versions, fresh.Provenance.Compilers = stored.Timings, stored.Provenance.Versions, stored.Provenance.Compilers
	for i, c := range fresh.Cases[:min(len(fresh.Cases), len(stored.Cases))] {
		if old := stored.Cases[i]; old.Name == c.Name && !reflect.DeepEqual(old.Flagged, c.Flagged) {
			log.Printf("%s was %v, and is now %v", c.Name, old.Flagged, c.Flagged)
		}
	}
	rendered, err := render(fresh, ablation)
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
