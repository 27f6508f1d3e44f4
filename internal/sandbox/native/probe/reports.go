package probe

import (
	"cmp"
	"encoding/json"
	"maps"
	"path"
	"slices"

	"github.com/sandboxscan/sandboxscan"
)

// A line is any of the lines that a probe writes.
type line struct {
	At                                *int64
	Name, Path, Result, Command, Text string
	Write                             bool
	Unrun                             [][2]int
}

// reports is what the probes have said so far.
type reports struct {
	greeted             bool
	lost, crash         string
	variables, programs map[string]bool
	tried               map[attempt]bool
	sources             map[string]*sandboxscan.SourceFile
}

type attempt struct {
	path, result string
	kind         sandboxscan.EventKind
}

func newReports() reports {
	return reports{
		variables: map[string]bool{}, programs: map[string]bool{},
		tried: map[attempt]bool{}, sources: map[string]*sandboxscan.SourceFile{},
	}
}

// take needs the lock.
func (s *Session) take(text []byte) {
	s.lines++
	if s.lines > mostLines {
		s.lose(flooded)
		return
	}
	// The fields of another kind may have our names, and other types.
	var head struct{ Kind string }
	var l line
	headErr, err := json.Unmarshal(text, &head), json.Unmarshal(text, &l)
	known := slices.Contains([]string{"hello", "next", "tampered", "crash", "variable", "program", "path", "source", "coverage"}, head.Kind)
	switch {
	case headErr != nil || head.Kind == "" || known && err != nil:
		s.lose(garbled)
	case !known && s.others != nil:
		s.others(head.Kind, text)
	case head.Kind == "hello":
		s.greeted = true
		s.expected++
	case head.Kind == "next" && l.At != nil:
		s.due = min(s.due, max(*l.At, 0))
	case head.Kind == "tampered":
		s.lose(replaced)
	case head.Kind == "crash":
		s.crash = cmp.Or(s.crash, l.Text)
	default:
		s.note(head.Kind, l)
	}
}

// note drops what does not fit, since a busy server is not a hostile one.
func (r *reports) note(kind string, l line) {
	const most, longestName, longest = 4000, 256, 4096
	hasPath := path.IsAbs(l.Path) && len(l.Path) <= longest
	source := r.sources[l.Path]
	switch {
	case kind == "variable" && l.Name != "" && len(l.Name) <= longestName && len(r.variables) < most:
		r.variables[l.Name] = true
	case kind == "program" && l.Command != "" && len(r.programs) < most:
		r.programs[l.Command[:min(len(l.Command), longest)]] = true
	case kind == "path" && hasPath && len(l.Result) <= longestName && len(r.tried) < most:
		a := attempt{path.Clean(l.Path), l.Result, sandboxscan.EventRead}
		if l.Write {
			a.kind = sandboxscan.EventWrite
		}
		r.tried[a] = true
	case kind == "source" && hasPath && l.Text != "" && source == nil && len(r.sources) < most:
		r.sources[l.Path] = &sandboxscan.SourceFile{Path: l.Path, Text: l.Text, Unrun: []sandboxscan.Span{{Last: len(l.Text) - 1}}}
	case kind == "coverage" && source != nil:
		source.Unrun = stillUnrun(source.Unrun, l.Unrun)
	}
}

// stillUnrun returns what is in both lists: code that no process has run, in any
// report. The spans that it returns are in order and apart, whatever was reported.
func stillUnrun(before []sandboxscan.Span, reported [][2]int) []sandboxscan.Span {
	const most = 100_000
	slices.SortFunc(reported, func(a, b [2]int) int { return cmp.Compare(a[0], b[0]) })
	both, from := []sandboxscan.Span{}, 0
	for len(before) > 0 && len(reported) > 0 && len(both) < most {
		end := max(reported[0][1], 0) - 1
		span := sandboxscan.Span{First: max(before[0].First, reported[0][0], from), Last: min(before[0].Last, end)}
		if span.First <= span.Last {
			both, from = append(both, span), span.Last+1
		}
		if before[0].Last < end {
			before = before[1:]
		} else {
			reported = reported[1:]
		}
	}
	return both
}

// result puts each list in an order that does not vary.
func (r *reports) result() (*sandboxscan.Probed, []string) {
	if !r.greeted {
		return nil, nil
	}
	probed := &sandboxscan.Probed{Lost: r.lost, Programs: slices.Sorted(maps.Keys(r.programs))}
	for _, a := range slices.SortedFunc(maps.Keys(r.tried), func(a, b attempt) int {
		return cmp.Or(cmp.Compare(a.path, b.path), cmp.Compare(a.kind, b.kind), cmp.Compare(a.result, b.result))
	}) {
		denied := slices.Contains([]string{"EACCES", "EPERM", "EROFS"}, a.result)
		probed.Tried = append(probed.Tried, sandboxscan.Event{Kind: a.kind, Call: "open", Path: a.path, Result: a.result, Denied: denied})
	}
	for _, name := range slices.Sorted(maps.Keys(r.sources)) {
		probed.Sources = append(probed.Sources, *r.sources[name])
	}
	return probed, slices.Sorted(maps.Keys(r.variables))
}
