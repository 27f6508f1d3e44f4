package learn

import (
	"encoding/base64"
	"encoding/json"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/sandboxscan/sandboxscan/internal/base/digest"
	"github.com/sandboxscan/sandboxscan/internal/world/replies"
)

// The variants of a reply.
const (
	_ = iota
	secondChoices
	thirdChoices
	withoutOptions
	variants
	// declining is not meant to succeed: its verdicts say no, and it has the errors that the code looks for.
	declining
)

// A listStyle says what the elements of a route's lists are like.
type listStyle int

const (
	varied listStyle = iota
	alike
	empty
)

// maxValues bounds a body. Past a tenth of it, lists have one element.
const maxValues = 4000

// fillers are the members of an object that would otherwise hold no mark.
var fillers = []string{"id", "name"}

// excuses are the members in which a refusal usually says why. A validator may want one that no good reply has.
var excuses = []string{"message", "reason", "detail", "description", "code", "error"}

// A writer makes one body.
type writer struct {
	route   *route
	mark    string
	variant int
	values  int
	absent  []string
}

// A position is where a value stands in a body.
type position struct {
	path string
	// lists counts those around it, and nth is its element's index in the nearest.
	lists, nth int
}

// value returns the JSON for a shape, or "" to leave it out.
func (w *writer) value(s *shape, at position) string {
	w.values++
	choice, turn := w.choose(s, at)
	switch {
	case choice == absent || w.values > maxValues:
		if !s.isUnwanted() && at.nth == 0 && len(w.absent) < 100 {
			w.absent = append(w.absent, strings.TrimPrefix(at.path, "/"))
		}
		return ""
	case choice == object:
		return w.object(s, at)
	case choice == list:
		return w.list(s, at)
	case isLiteral(choice):
		return choice
	}
	return s.withinLimits(w.sample(s, choice, at, turn))
}

// choose lets the elements of a list, and the variants of a reply, take turns with the harmless choices.
func (w *writer) choose(s *shape, at position) (choice string, turn int) {
	choices := s.choices()
	if w.variant == declining {
		return s.declining(at.lists == 0), 0
	}
	needed := s.usedAs("need", "vital") || s.wanted != "" || s.isItem || s.depth == 0
	if s.pinned != "" || s.endless || s.isUnwanted() || s.usedAs("fatal", "vital") || s.isVerdict() && at.lists == 0 {
		return choices[0], 0
	}
	if w.variant == withoutOptions && s.uses["optional"] && !needed {
		return absent, 0
	}
	if w.route.lists == varied {
		turn = at.nth
	}
	turn += w.variant % withoutOptions
	harmless := choices[:slices.Index(choices, s.guess())+1]
	if s.enum != nil {
		harmless = slices.DeleteFunc(slices.Clone(choices), func(c string) bool { return s.scores[c] < 0 })
	} else if at.lists > 0 || w.variant > 0 {
		harmless = slices.Concat(harmless, slices.DeleteFunc(s.constants(), func(c string) bool { return s.scores[c] < 0 || s.merit(c) >= 0 }))
	}
	if len(harmless) == 0 || len(s.members) > 0 || s.scores[choices[0]] > 0 {
		return choices[0], turn
	}
	return harmless[turn%len(harmless)], turn
}

func (w *writer) object(s *shape, at position) string {
	var members []string
	add := func(name string, member *shape) {
		value := w.value(member, position{at.path + "/" + name, at.lists, at.nth})
		if value != "" {
			key, _ := json.Marshal(name)
			members = append(members, string(key)+":"+value)
		}
	}
	for _, name := range slices.Sorted(maps.Keys(s.members)) {
		if name != item {
			add(name, s.members[name])
		}
	}
	bare := len(members) == 0 || (s.depth == 0 && !s.uses["keys"] || s.uses["whole"]) && !strings.Contains(strings.Join(members, ""), w.mark)
	for _, name := range fillers {
		if bare && !s.closed && s.members[name] == nil && (name != "id" || !s.uses["keys"]) {
			add(name, &shape{name: name, depth: s.depth + 1})
		}
	}
	for _, name := range excuses {
		if w.variant == declining && s.depth == 0 && !s.closed && s.members[name] == nil {
			add(name, &shape{name: "text", depth: 1})
		}
	}
	return "{" + strings.Join(members, ",") + "}"
}

func (w *writer) list(s *shape, at position) string {
	element := s.members[item]
	if element == nil {
		element = &shape{name: strings.TrimSuffix(s.name, "s"), depth: s.depth + 1, isItem: true}
	}
	count := max(3-at.lists, 1)
	switch {
	case w.route.lists == empty && at.lists == 0, element.endless:
		count = 0
	case len(element.members) == 0:
		count = max(count, 2)
	case w.values > maxValues/10:
		count = 1
	}
	var elements []string
	for nth := range int(s.clamp(float64(count), 0, 20)) {
		elements = append(elements, w.value(element, position{at.path + "/" + item, at.lists + 1, nth}))
	}
	return "[" + strings.Join(slices.DeleteFunc(elements, func(e string) bool { return e == "" }), ",") + "]"
}

var notInWord = regexp.MustCompile(`[^A-Za-z]`)

func (w *writer) sample(s *shape, kind string, at position, turn int) string {
	samples := kindNamed(kind).Samples
	host, _ := json.Marshal(w.route.Host)
	name := notInWord.ReplaceAllString(s.name, "")
	if name == "" {
		name = "text"
	}
	return strings.NewReplacer(
		"MARK", w.mark, "HOST", strings.Trim(string(host), `"`), "ELSEWHERE", replies.Elsewhere, "NAME", name,
		"NTH", strconv.Itoa(at.nth%9+1), "PLACE", digest.Of([]byte(at.path))[:3],
		"BASE64", base64.StdEncoding.EncodeToString([]byte("text of "+w.mark+"\n")),
	).Replace(samples[turn%len(samples)])
}

// withinLimits makes a number, or the length of a text, what a validator allows.
func (s *shape) withinLimits(value string) string {
	if s.least == nil && s.most == nil {
		return value
	}
	number, err := strconv.ParseFloat(value, 64)
	if err == nil {
		return strconv.FormatFloat(s.clamp(number, -1e15, 1e15), 'f', -1, 64)
	}
	text, err := strconv.Unquote(value)
	if err != nil {
		return value
	}
	length := int(s.clamp(float64(len(text)), 0, 200))
	padded, _ := json.Marshal((text + strings.Repeat("0", length))[:length])
	return string(padded)
}

// clamp keeps a number within a validator's limits, and then within ours.
func (s *shape) clamp(n, least, most float64) float64 {
	if s.most != nil {
		n = min(n, *s.most)
	}
	if s.least != nil {
		n = max(n, *s.least)
	}
	return min(max(n, least), most)
}
