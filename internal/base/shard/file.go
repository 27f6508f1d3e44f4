package shard

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/sandboxscan/sandboxscan/internal/base/files"
)

const (
	maxFile       = 1 << 30
	schemaVersion = 1
)

// A Kind is the command that wrote a shard.
type Kind string

// The kinds.
const (
	Scan  Kind = "scan"
	Bench Kind = "bench"
)

// A File is the JSON report of one shard. That of a whole run has a Count of zero.
type File struct {
	Shard
	Path string
	Kind Kind
	text string
}

// ReadAll reads every shard of one run, given in any order, and returns them by index.
func ReadAll(paths []string) ([]File, error) {
	var all []File
	for _, path := range paths {
		f, err := read(path)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", path, err)
		}
		all = append(all, f)
	}
	slices.SortStableFunc(all, func(a, b File) int { return a.Index - b.Index })
	return all, checkWhole(all)
}

// Decode returns the report in each file.
func Decode[Report any](all []File) ([]*Report, error) {
	reports := make([]*Report, len(all))
	for i, f := range all {
		if err := files.DecodeJSON(f.text, &reports[i]); err != nil {
			return nil, fmt.Errorf("%s: not the report of a %s: %w; %s", f.Path, f.Kind, err, f.Remedy())
		}
	}
	return reports, nil
}

// Remedy says what to do about a file that is damaged.
func (f File) Remedy() string {
	if f.Count == 0 {
		return fmt.Sprintf("run the %s again", f.Kind)
	}
	return fmt.Sprintf("run shard %s again", f.Shard)
}

// ReadOne reads a saved report, of a whole run or of a shard.
func ReadOne(path string) (File, error) {
	text, err := files.ReadText(path, maxFile)
	if err != nil {
		return File{}, fmt.Errorf("%s: %w", path, err)
	}
	var outline struct {
		SchemaVersion          int `json:"schema_version"`
		Shard                  Shard
		Verdict                string
		Targets, Tables, Cases []struct{}
	}
	err = files.DecodeJSON(text, &outline)
	broken, isBroken := errors.AsType[files.BrokenJSON](err)
	switch {
	case outline.SchemaVersion > schemaVersion:
		return File{}, fmt.Errorf("%s: its schema_version is %d, and this sandboxscan reads %d; use the version that wrote it", path, outline.SchemaVersion, schemaVersion)
	case broken.CutOff:
		return File{}, fmt.Errorf("%s: the file is cut off; write it again, with --output", path)
	case isBroken:
		return File{}, fmt.Errorf("%s: %w; write it with --format json and --output", path, broken)
	case err != nil || outline.SchemaVersion < 1:
	case outline.Tables != nil && outline.Cases != nil:
		return File{outline.Shard, path, Bench, text}, nil
	case outline.Targets != nil && outline.Verdict != "":
		return File{outline.Shard, path, Scan, text}, nil
	}
	return File{}, fmt.Errorf("%s: not a saved report; write one with scan or bench, and --format json", path)
}

func read(path string) (File, error) {
	text, err := files.ReadText(path, maxFile)
	if err != nil {
		return File{}, err
	}
	var outline struct {
		SchemaVersion int `json:"schema_version"`
		Shard         *Shard
		Targets       []struct{}
		Partial       *struct{ Cases []struct{} }
	}
	f := File{Path: path, Kind: Scan, text: text}
	err = files.DecodeJSON(text, &outline)
	broken, isBroken := errors.AsType[files.BrokenJSON](err)
	hasShard := outline.Shard != nil && outline.Shard.Index >= 0 && outline.Shard.Index < outline.Shard.Count
	switch {
	case outline.SchemaVersion > schemaVersion:
		return f, fmt.Errorf("its schema_version is %d, and this sandboxscan reads %d; merge with the version that wrote it", outline.SchemaVersion, schemaVersion)
	case broken.CutOff:
		return f, errors.New("the file is cut off; run its shard again, with --output")
	case isBroken:
		return f, fmt.Errorf("%w; run its shard again, with --format json and --output", broken)
	case err != nil || outline.SchemaVersion < 1 || !hasShard:
		return f, errors.New("not the JSON of a shard; write it with scan or bench, --shard I/N and --format json")
	}
	f.Shard = *outline.Shard
	held := len(outline.Targets)
	if outline.Partial != nil {
		f.Kind, held = Bench, len(outline.Partial.Cases)
	}
	if held != f.size() {
		return f, fmt.Errorf("it holds %d results, and shard %s should have %d; run that shard again", held, f.Shard, f.size())
	}
	return f, nil
}

// checkWhole checks that the files are of one run, and have each of its shards once.
func checkWhole(sorted []File) error {
	first := sorted[0]
	for _, f := range sorted {
		switch {
		case f.Kind != first.Kind:
			return fmt.Errorf("%s is a shard of a %s, and %s of a %s; merge each run by itself", first.Path, first.Kind, f.Path, f.Kind)
		case f.Count != first.Count:
			return fmt.Errorf("%s is shard %s, and %s is shard %s; give every shard the same N", first.Path, first.Shard, f.Path, f.Shard)
		case f.Work != first.Work || f.Total != first.Total:
			return fmt.Errorf("%s and %s are of different runs; give every shard the same targets or cases, flags, seed and build of sandboxscan", first.Path, f.Path)
		}
	}
	for i, f := range sorted[1:] {
		if f.Index == sorted[i].Index {
			return fmt.Errorf("shard %s is given twice, as %s and %s; leave one out", f.Shard, sorted[i].Path, f.Path)
		}
	}
	switch lacking := first.Count - len(sorted); lacking {
	case 0:
		return nil
	case 1:
		return fmt.Errorf("shard %s/%d is missing; run it, and give its file too", missing(sorted), first.Count)
	default:
		return fmt.Errorf("%d of %d shards are missing (%s); run them, and give their files too", lacking, first.Count, missing(sorted))
	}
}

// missing lists the first few indices that no file has.
func missing(sorted []File) string {
	const shown = 20
	var indices []string
	for index := range sorted[0].Count {
		switch {
		case len(sorted) > 0 && sorted[0].Index == index:
			sorted = sorted[1:]
		case len(indices) == shown:
			return strings.Join(indices, ", ") + " and more"
		default:
			indices = append(indices, strconv.Itoa(index))
		}
	}
	return strings.Join(indices, ", ")
}
