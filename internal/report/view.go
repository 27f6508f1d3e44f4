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

func (v View) matches(texts ...string) bool {
	return v.Match == nil || slices.ContainsFunc(texts, v.Match.MatchString)
}

// Filter returns the facts with only the entries that a view has. It changes none of a summary.
func (v View) Filter(facts static.Facts) *static.Facts {
	if v.isSummary() {
		return &facts
	}
	if !v.Strings && !v.Imports && !v.Paths {
		v.Strings, v.Imports, v.Paths = true, true, true
	}
	anyones := v.All || v.Match != nil
	facts.Data = []static.Segment{}
	facts.Imports = keep(facts.Imports, func(i static.Import) bool { return v.Imports && v.matches(i.Module+"."+i.Name) })
	facts.Exports = keep(facts.Exports, func(e static.Export) bool { return v.Imports && v.matches(e.Name) })
	facts.Strings = keep(facts.Strings, func(s static.String) bool {
		return (v.Strings || v.Paths && isFilePath(s)) && (s.Own || anyones) && v.matches(s.Value)
	})
	facts.Capabilities = keep(facts.Capabilities, func(c static.Capability) bool {
		return v.Paths && (c.Reachable || anyones) && v.matches(c.Name, callPath(c.Path, " "))
	})
	facts.Flows = keep(facts.Flows, func(f static.Flow) bool { return v.Paths && v.matches(f.Source, strings.Join(f.Calls, " ")) })
	return &facts
}

type fact interface {
	static.Capability | static.Import | static.Export | static.Segment | static.String | static.Flow
}

func keep[T fact](items []T, wanted func(T) bool) []T {
	return slices.DeleteFunc(slices.Clone(items), func(item T) bool { return !wanted(item) })
}

var filePath = regexp.MustCompile(`^(?:~|\.{1,2}|%s|\$\w+)?/[\w.-][\w./%-]+$|^\.[a-z][\w.-]*/[\w./-]+$`)

func isFilePath(s static.String) bool {
	return s.Bounded && (filePath.MatchString(s.Value) || rules.IsSensitivePath("/~/"+s.Value, "/~") && !strings.Contains(s.Value, " "))
}
