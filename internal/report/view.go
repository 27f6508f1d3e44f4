package report

import (
	"regexp"
	"slices"
	"strings"

	"github.com/sandboxscan/sandboxscan/internal/rules"
	"github.com/sandboxscan/sandboxscan/static"
)

// A View says which of a module's facts to show. With no list chosen, it is a summary.
type View struct {
	Strings, Imports, Paths bool
	// Match, if set, leaves only what it matches, in the runtime's code too.
	Match *regexp.Regexp
	// All adds what only the runtime uses, and cuts nothing short.
	All bool
}

func (v View) isSummary() bool { return !v.Strings && !v.Imports && !v.Paths && v.Match == nil }

// withRuntime reports whether the view looks beyond the tool's own code.
func (v View) withRuntime() bool { return v.All || v.Match != nil }

func (v View) matches(texts ...string) bool {
	return v.Match == nil || slices.ContainsFunc(texts, v.Match.MatchString)
}

// Filter returns the facts with only the entries that the view shows. A summary keeps them all.
func (v View) Filter(facts static.Facts) *static.Facts {
	if v.isSummary() {
		return &facts
	}
	if !v.Strings && !v.Imports && !v.Paths {
		v.Strings, v.Imports, v.Paths = true, true, true
	}
	facts.Data = []static.Segment{}
	facts.Imports = keep(facts.Imports, func(i static.Import) bool { return v.Imports && v.matches(i.Module+"."+i.Name) })
	facts.Exports = keep(facts.Exports, func(e static.Export) bool { return v.Imports && v.matches(e.Name) })
	facts.Strings = keep(facts.Strings, func(s static.String) bool {
		return (v.Strings || v.Paths && isFilePath(s)) && (s.Own || v.withRuntime()) && v.matches(s.Value)
	})
	facts.Capabilities = keep(facts.Capabilities, func(c static.Capability) bool {
		return v.Paths && (c.Reachable || v.withRuntime()) && v.matches(c.Name, callPath(c.Path, " "))
	})
	facts.Flows = keep(facts.Flows, func(f static.Flow) bool { return v.Paths && v.matches(f.Source, strings.Join(f.Calls, " ")) })
	return &facts
}

// keep returns a copy of a list, with only the items that are wanted.
func keep[T any](items []T, wanted func(T) bool) []T {
	return slices.DeleteFunc(slices.Clone(items), func(item T) bool { return !wanted(item) })
}

// filePath matches paths such as /a/b, ~/a, ../a, %s/a, $HOME/a and .config/a.
var filePath = regexp.MustCompile(`^(?:~|\.{1,2}|%s|\$\w+)?/[\w.-][\w./%-]+$|^\.[a-z][\w.-]*/[\w./-]+$`)

// isFilePath also takes the bare name of a sensitive file in a home folder, such as ".netrc".
func isFilePath(s static.String) bool {
	isSensitiveName := func() bool { return !strings.Contains(s.Value, " ") && rules.IsSensitivePath("/~/"+s.Value, "/~") }
	return s.Bounded && (filePath.MatchString(s.Value) || isSensitiveName())
}
