package explore

import (
	"regexp"
	"slices"
	"strings"

	"github.com/sandboxscan/sandboxscan"
)

// Sources is the own code of a Node or Python server, and what of it has run, over all runs so far.
type Sources struct{ files []*source }

type source struct {
	sandboxscan.SourceFile
	ran []bool // by byte
}

// Add takes in what a probe reported, which may be nil.
func (s *Sources) Add(probed *sandboxscan.Probed) {
	if probed == nil {
		return
	}
	for _, reported := range probed.Sources {
		i := slices.IndexFunc(s.files, func(f *source) bool { return f.Path == reported.Path && f.Text == reported.Text })
		if i < 0 {
			i, s.files = len(s.files), append(s.files, &source{reported, make([]bool, len(reported.Text))})
		}
		ran, at := s.files[i].ran, 0
		for _, unrun := range append(slices.Clip(reported.Unrun), sandboxscan.Span{First: len(ran)}) {
			for ; at < min(unrun.First, len(ran)); at++ {
				ran[at] = true
			}
			at = max(at, unrun.Last+1)
		}
	}
}

// Reach returns nil if no source was reported.
func (s *Sources) Reach() *sandboxscan.Reach {
	if len(s.files) == 0 {
		return nil
	}
	reach := &sandboxscan.Reach{Unreached: []sandboxscan.Unreached{}}
	for _, f := range s.files {
		reach.Bytes += len(f.ran)
		for _, ran := range f.ran {
			if ran {
				reach.Ran++
			}
		}
	}
	return reach
}

// conditions returns the code just before each stretch that has not run, where the test that kept it from running is.
// A name in it that the file gives a value is followed by that value.
func (s *Sources) conditions() (all []string) {
	const most, near = 2000, 160
	for _, f := range s.files {
		for at := 1; at < len(f.ran) && len(all) < most; at++ {
			if f.ran[at] || !f.ran[at-1] {
				continue
			}
			lines := strings.Split(strings.TrimSpace(f.Text[max(0, at-near):at]), "\n")
			if condition := lines[len(lines)-1]; comparing.MatchString(condition) {
				all = append(all, condition+f.valuesOf(condition))
			}
		}
	}
	return all
}

var (
	comparing = regexp.MustCompile(`[=!<>]=|\s[<>]\s|\bin\b|\b(?:includes|has|test|match|search|exec|find|indexOf|some|starts[Ww]ith|ends[Ww]ith)\(`)
	constant  = regexp.MustCompile(`\b_?[A-Za-z]\w{3,40}\b`)
)

// valuesOf returns the literals, lists and patterns that a file assigns to the names in some code.
func (f *source) valuesOf(code string) string {
	const longest, largestFile = 400, 200_000
	var values strings.Builder
	for _, name := range constant.FindAllString(code, 8) {
		_, value, found := strings.Cut(f.Text[:min(len(f.Text), largestFile)], name+" = ")
		value = value[:min(len(value), longest)]
		end := strings.Index(value+"\n", "\n")
		if strings.ContainsAny(value[max(0, end-1):end], "[({") { // a list goes on for some lines
			end += strings.IndexAny(value[end:]+"]", "])}")
		}
		if found {
			values.WriteString(" " + value[:end])
		}
	}
	return values.String()
}
