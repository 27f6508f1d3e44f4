package learn

import (
	"cmp"
	"encoding/json"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/sandboxscan/sandboxscan/internal/rules"
)

// A choice for a value is a constant as JSON, a kind of members.txt, or one of these.
const (
	absent = "absent"
	object = "record"
	list   = "list"
)

const maxConstants = 16

// A shape is what is known of the values at one path of a reply.
type shape struct {
	name    string
	depth   int
	isItem  bool
	members map[string]*shape

	// uses are those that the probe reported, and those that readCode saw.
	uses map[string]bool
	// scores has the constants that the code compares it with. Above zero, the call needs that one; below, fails with it.
	scores map[string]int
	format string

	// These are a validator's wishes. The limits are on a number, or on a length.
	wanted            string
	enum              []string
	least, most       *float64
	nullable, notNull bool
	// An endless shape has one of its own type above it. A closed one takes no filler.
	refused, endless, closed bool

	// inherited is its value in the host's other replies, and pinned a choice that a trial made.
	inherited, pinned string

	// byName are the entries of members.txt that its name fits.
	byName []rules.Member
}

func (s *shape) use(how string) {
	if s.uses == nil {
		s.uses = map[string]bool{}
	}
	s.uses[how] = true
}

func (s *shape) usedAs(hows ...string) bool {
	return slices.ContainsFunc(hows, func(how string) bool { return s.uses[how] })
}

func isConstant(text string) bool {
	return len(text) <= maxName && json.Valid([]byte(text)) && !strings.ContainsAny(text[:1], "[{")
}

func isLiteral(choice string) bool { return json.Valid([]byte(choice)) }

func (s *shape) score(constant string, score int) {
	_, known := s.scores[constant]
	if !isConstant(constant) || !known && len(s.scores) >= maxConstants {
		return
	}
	if s.scores == nil {
		s.scores = map[string]int{}
	}
	s.scores[constant] = cmp.Or(s.scores[constant], score)
}

// merit is a constant's score, or else what its word suggests.
func (s *shape) merit(constant string) int {
	word := strings.Trim(constant, `"`)
	switch {
	case s.scores[constant] != 0:
		return 2 * s.scores[constant]
	case rules.IsAnswer("good", word):
		return 1
	case rules.IsAnswer("bad", word) || word == "":
		return -1
	}
	return 0
}

var wordBreak = regexp.MustCompile(`([a-z0-9])([A-Z])`)

// kind returns the first entry of members.txt for its name that has that JSON type, or any type for "".
func (s *shape) kind(jsonType string) rules.Member {
	if s.byName == nil {
		words := strings.ToLower(wordBreak.ReplaceAllString(cmp.Or(s.name, "name"), "${1}_${2}"))
		s.byName = slices.DeleteFunc(slices.Clone(rules.Members()), func(m rules.Member) bool { return m.Name == nil || !m.Name.MatchString(words) })
	}
	for _, m := range s.byName {
		if m.Type == jsonType || jsonType == "" && m.Type != absent {
			return m
		}
	}
	return kindNamed(map[string]string{"number": "number", "boolean": "flag", "array": list, "object": object}[jsonType])
}

// kindNamed returns an entry of members.txt, or that for plain text.
func kindNamed(name string) rules.Member {
	i := slices.IndexFunc(rules.Members(), func(m rules.Member) bool { return m.Kind == name })
	if i < 0 {
		return kindNamed("text")
	}
	return rules.Members()[i]
}

// isUnwanted reports whether its name means a failure or another page.
func (s *shape) isUnwanted() bool { return !s.isItem && s.kind(absent).Type == absent }

// isVerdict reports whether it tells the code that a reply is a good one.
func (s *shape) isVerdict() bool {
	return s.pinned != "" || s.kind("").Kind == "yes" || slices.ContainsFunc(s.constants(), func(c string) bool { return s.merit(c) > 0 })
}

// constants returns those that it may be, the most promising first.
func (s *shape) constants() []string {
	constants := slices.Clone(s.enum)
	if constants == nil {
		constants = slices.Sorted(maps.Keys(s.scores))
	}
	slices.SortStableFunc(constants, func(a, b string) int { return s.merit(b) - s.merit(a) })
	return constants
}

// jsonType returns the type that its uses show, or "".
func (s *shape) jsonType() string {
	hasMembers := false
	for name, member := range s.members {
		hasMembers = hasMembers || name != item && !member.isUnwanted() && len(member.uses) > 0
	}
	element := s.members[item]
	switch {
	case s.wanted != "":
		return s.wanted
	case s.enum != nil:
		return ""
	case s.uses["iterate"], element != nil && len(element.members) > 0 && (s.depth == 0 || !hasMembers):
		return "array"
	case hasMembers:
		return "object"
	case s.usedAs("string", "parse"):
		return "string"
	case s.uses["number"] && s.format != "datetime":
		return "number"
	case element != nil, s.uses["loop"], s.uses["test"] && !s.usedAs("keys", "whole", "print"):
		return "array"
	case s.uses["length"] && (s.depth == 0 || s.kind("").Type == "object"):
		return "array"
	case s.depth == 0, len(s.members) > 0, s.uses["keys"] && !s.uses["test"]:
		return "object"
	}
	return ""
}

// guess returns the kind that suits its type, its format and its name.
func (s *shape) guess() string {
	jsonType := s.jsonType()
	kind := s.kind(jsonType)
	switch {
	case jsonType == "null" || jsonType == absent:
		return jsonType
	case s.uses["parse"] && kind.Type == "string":
		return `"{}"`
	case s.format == "url" && kind.Kind == "download":
	case s.format != "" && (jsonType == "" || jsonType == kindNamed(s.format).Type):
		return kindNamed(s.format).Kind
	case jsonType == "" && s.uses["print"] && (kind.Kind == list || kind.Kind == object):
		return "text"
	case jsonType == "" && s.isItem && kind.Kind == "text" && s.enum == nil && !s.uses["print"]:
		return object
	}
	return kind.Kind
}

// choices returns what it might be, the most promising first.
func (s *shape) choices() []string {
	var choices []string
	guess, constants := s.guess(), s.constants()
	isNested := slices.Contains([]string{"array", "object"}, s.jsonType())
	if s.refused {
		return []string{absent}
	}
	if s.pinned != "" {
		choices = append(choices, s.pinned)
	}
	if s.depth > 0 && (s.isUnwanted() || s.endless || s.uses["fatal"] && len(constants) == 0) {
		choices = append(choices, s.nothings(constants)...)
	}
	if !isNested {
		good := slices.IndexFunc(constants, func(c string) bool { return s.merit(c) < 0 })
		if good < 0 {
			good = len(constants)
		}
		choices = append(choices, constants[:good]...)
		if s.inherited != "" && s.wanted == "" && s.merit(s.inherited) >= 0 {
			choices = append(choices, s.inherited)
		}
	}
	if s.enum != nil {
		return distinct(append(choices, constants...))
	}
	choices = append(choices, guess)
	switch {
	case s.depth == 0:
		choices = append(choices, list, object)
	case kindNamed(guess).Type == "boolean":
		choices = append(choices, "false", "true")
	case s.wanted == "string":
		choices = append(choices, "digits", "url", "datetime", "uuid")
	case isNested:
		choices = append(choices, absent)
	default:
		choices = slices.Concat(choices, constants, []string{absent, "0", "true", "1", list, "digits", "text", `"ok"`, `"success"`})
	}
	return distinct(choices)
}

var meansError = regexp.MustCompile(`(?i)err|exception|fault|failure`)

// declining returns its choice in a reply that says no. Only one that is outside every list has a say in that.
func (s *shape) declining(hasSay bool) string {
	usual, constants := s.choices()[0], s.constants()
	isError := s.isUnwanted() && meansError.MatchString(s.name)
	switch {
	case !hasSay || s.depth == 0 || s.refused || !isError && !s.isVerdict() && (len(s.enum) < 2 || s.depth > 1):
		return usual
	case len(constants) > 0 && constants[len(constants)-1] != usual:
		return constants[len(constants)-1]
	case isError:
		return s.guess()
	}
	return cmp.Or(map[string]string{"true": "false", "flag": "false", "yes": "false", "0": "1", "1": "0", "200": "400"}[usual], `"error"`)
}

// nothings returns the ways for it to say that there is no error, or no more.
func (s *shape) nothings(constants []string) (choices []string) {
	for _, constant := range constants {
		if s.scores[constant] > 0 || constant == "0" {
			choices = append(choices, constant)
		}
	}
	if !s.uses["need"] {
		choices = append(choices, absent)
	}
	if !s.notNull {
		choices = append(choices, "null")
	}
	empty := map[string]string{"string": `""`, "number": "0", "boolean": "false", "object": object}[s.jsonType()]
	return append(choices, cmp.Or(empty, "[]"), absent, "0")
}

func distinct(all []string) (some []string) {
	for _, each := range all {
		if !slices.Contains(some, each) {
			some = append(some, each)
		}
	}
	return some
}
