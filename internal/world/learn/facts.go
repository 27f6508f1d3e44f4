package learn

import (
	"encoding/json"
	"regexp"
	"slices"
	"strings"
)

const (
	maxDepth = 12
	maxName  = 100
	// item is the step in a path that stands for any element of a list.
	item = "[]"
)

// A fact is a line of the probe's.
type fact struct {
	Route string
	Path  []string
	// Use says what the code did with the value at Path. For "get", Before and After may be
	// the source text around that place. For "equal", Value is what it was compared with.
	Use           string
	Before, After string
	Value         json.RawMessage
	// Schema is what a validator wants there, and NotNull says that it turned null down.
	Schema  *schema
	NotNull bool
}

// uses are those that a probe may report.
var uses = strings.Fields("get need print whole keys loop test length iterate string number parse")

// apply returns the shape that a fact is about, or nil if there is no room for it.
func (l *Learner) apply(r *route, f fact) *shape {
	s := r.root
	seen := map[string]int{}
	for _, name := range f.Path {
		if r.isCredential(name) {
			return nil
		}
		s = l.below(s, name)
		if s == nil {
			return nil
		}
		seen[name]++
		s.endless = s.endless || name != item && seen[name] > 2
	}
	switch {
	case f.Schema != nil:
		s.use("need")
		s.notNull = s.notNull || f.NotNull
		l.applySchema(s, f.Schema, f.Schema, nil)
	case f.Use == "equal" && !r.isCredential(strings.Trim(string(f.Value), `"`)):
		s.score(string(f.Value), 0)
	case slices.Contains(uses, f.Use):
		s.use(f.Use)
		s.readCode(f.Before, f.After)
	}
	return s
}

func (r *route) isCredential(text string) bool {
	return len(text) >= 8 && strings.Contains(r.headers, text)
}

// below returns a member or the item of a shape, which it makes if need be, or nil if there is no room.
func (l *Learner) below(s *shape, name string) *shape {
	if s == nil || s.depth >= maxDepth || len(name) > maxName {
		return nil
	}
	if s.members[name] == nil && l.room > 0 {
		l.room--
		if s.members == nil {
			s.members = map[string]*shape{}
		}
		s.members[name] = &shape{name: name, depth: s.depth + 1}
		if name == item {
			s.members[name].name, s.members[name].isItem = strings.TrimSuffix(s.name, "s"), true
		}
	}
	return s.members[name]
}

var (
	lacking    = regexp.MustCompile(`missing \d+ required [\w -]+: (.*)|KeyError:? (.*)|(?m:(?:^|: )('\w+')$)`)
	surplus    = regexp.MustCompile(`unexpected keyword argument '(\w+)'`)
	quotedName = regexp.MustCompile(`'(\w+)'`)
)

// applyError learns from an error about a copy of an object, where the probe sees no reads.
func (l *Learner) applyError(copied *shape, text string) {
	text = text[max(len(text)-4096, 0):]
	for _, name := range quotedName.FindAllStringSubmatch(lacking.FindString(text), -1) {
		l.applySchema(copied, &schema{Properties: map[string]*schema{name[1]: {}}, Required: name[1:]}, nil, nil)
	}
	if name := surplus.FindStringSubmatch(text); name != nil {
		l.applySchema(copied, &schema{Refused: append(name[1:], fillers...)}, nil, nil)
	}
}

// markJoined takes the lists that were read, and whose elements were not looked into, for lists of text. Python's join reports nothing.
func markJoined(trail []*shape) {
	for _, s := range trail {
		if element := s.members[item]; element != nil && len(element.members) == 0 {
			element.use("print")
		}
	}
}
