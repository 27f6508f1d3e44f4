package mcp

import (
	"bytes"
	"cmp"
	"encoding/json"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/net/publicsuffix"

	"github.com/sandboxscan/sandboxscan/internal/rules"
	"github.com/sandboxscan/sandboxscan/internal/text/outputs"
)

// mend returns better arguments than those that a tool refused, or false if its complaint says nothing of them.
func mend(schema, arguments Object, complaint string) (mended Object, ok bool) {
	const longest, mostWork = 16 << 10, 4 << 20
	f := filler{
		mark:    func(string) string { return "sample" },
		admit:   func(_, total int) bool { return total < mostWork },
		filling: &filling{root: schema, resolved: map[string]Object{}},
	}
	complaint = complaint[:min(len(complaint), longest)]
	before := Encode(union(arguments, nil))
	top := field{schema: f.flattened(schema), value: before}
	m := mender{
		filler: f, fields: f.fieldsIn(top), arguments: before, given: string(Encode(schema)),
		mayInvent: len(top.schema.Object("properties")) == 0 || aboutArguments.MatchString(complaint),
	}
	gripes := gripesIn(complaint, 2)
	for _, g := range gripes[:min(len(gripes), mostGripes)] {
		m.heed(g)
	}
	if bytes.Equal(m.arguments, before) || len(m.arguments) > mostValue || f.exhausted {
		return nil, false
	}
	return As[Object](m.arguments), true
}

type mender struct {
	filler
	fields    []field
	arguments json.RawMessage
	// given is the schema's text.
	given string
	// mayInvent allows a field that the schema lacks. Otherwise it is more likely one of a host's reply.
	mayInvent bool
}

var (
	aboutArguments = regexp.MustCompile(`(?i)argument|param|input validation`)
	aboutOthers    = regexp.MustCompile(`(?i)unauthori[sz]ed|forbidden|\b(http|status|status code|error):? ?(40[13]|429|5\d\d)\b|environment variable|invalid (api.?key|token|credentials|response)|output validation|cannot read propert`)

	saysConflict = regexp.MustCompile(`(?i)\b(not|cannot|can't|never)\b.*\b(both|together|same time|combined?|used with)\b|mutually exclusive|(only|exactly|at most) one of|conflicts? with`)
	saysEither   = regexp.MustCompile(`(?i)\beither\b|\bone of\b|\bor\b`)
	saysMissing  = regexp.MustCompile(`(?i)\brequire[ds]\b|\bmissing\b|received undefined|\b(provide|specif[yi]|suppl[yi])|\bneeds?\b|be empty`)
	saysUnwanted = regexp.MustCompile(`(?i)unrecognized (key|arg)|(additional|extra) (propert|input|field)|(unknown|unexpected) (keyword|argument|parameter|field|propert)|only (be )?(valid|allowed|used|supported) (with|when|for|if)`)
	saysWrong    = regexp.MustCompile(`(?i)invalid|\b(must|should|expected|unsupported|unknown|malformed|illegal)\b|\bnot (an? )?(valid|one of|of type|match|allowed|supported)|\bis not an? '|too (small|big|short|long|large|many)|(minimum|maximum) of|out of range|(cannot|not|to) (parse|exceed)`)
	notAName     = regexp.MustCompile(`(?i)unrecognized key|\[type=.*|status code`)
	missingName  = regexp.MustCompile(`(?:required (?:property|argument|parameter|field):?) ['"]?([a-z]\w*)|\b([a-z]\w*)['"]?(?: parameter| argument)? is (?:a )?required`)
)

func (m *mender) set(at field, value json.RawMessage) {
	m.arguments = replaced(m.arguments, at.path, value)
}

func (m *mender) heed(g gripe) {
	const longest = 1000
	g.text = g.text[:min(len(g.text), longest)]
	if aboutOthers.MatchString(g.text) {
		return
	}
	at, located := m.fieldAt(g.path)
	named := m.namedIn(g)
	absent := slices.DeleteFunc(slices.Clone(named), func(at field) bool { return at.value != nil })
	present := slices.DeleteFunc(slices.Clone(named), func(at field) bool { return at.value == nil })
	isMissing := saysMissing.MatchString(g.text)
	switch {
	case saysUnwanted.MatchString(g.text) && len(present) > 0:
		m.set(present[0], nil)
	case saysUnwanted.MatchString(g.text) && located:
		m.set(at, nil)
	case saysConflict.MatchString(g.text) && len(present) > 1:
		kept := max(0, slices.IndexFunc(present, func(at field) bool { return !at.optional }))
		for _, other := range slices.Delete(present, kept, kept+1) {
			m.set(other, nil)
		}
	case located && at.value == nil:
		m.refill(at, g)
	case isMissing && len(absent) > 0:
		if saysEither.MatchString(g.text) {
			absent = absent[:1]
		}
		for _, one := range absent {
			m.refill(one, gripe{})
		}
	case located && !strings.Contains(g.text, "received undefined") && g.details.Text("received") != "undefined":
		m.refill(at, g)
	case len(g.path) > 0 && len(named) == 0 && g.details != nil, located:
	case saysWrong.MatchString(g.text):
		if len(present) == 0 {
			present = m.hintedIn(g)
		} else {
			present = present[:1]
		}
		for _, one := range present {
			m.refill(one, g)
		}
	case isMissing && len(named) == 0 && m.mayInvent:
		if match := missingName.FindStringSubmatch(g.text); match != nil {
			m.refill(field{path: []string{match[1] + match[2]}, name: match[1] + match[2]}, gripe{})
		}
	}
}

// fieldAt returns the field at a path, or a new one if its object is there.
func (m *mender) fieldAt(path []string) (field, bool) {
	find := func(path []string) int {
		return slices.IndexFunc(m.fields, func(at field) bool { return slices.Equal(at.path, path) })
	}
	if i := find(path); i >= 0 {
		return m.fields[i], true
	}
	last := len(path) - 1
	outer := find(path[:max(0, last)])
	switch {
	case outer >= 0 && As[Object](m.fields[outer].value) == nil: // pydantic ends a path with a union's branch
		return m.fields[outer], true
	case outer >= 0, last == 0 && m.mayInvent:
		return field{path: path, name: path[last]}, true
	}
	return field{}, false
}

func spaced(text string) string { return " " + strings.Join(rules.Words(text), " ") + " " }

// namedIn returns the fields below a gripe's path that it names, in its order. "Issue key" names issueKey, and not key.
func (m *mender) namedIn(g gripe) (named []field) {
	text, places := spaced(notAName.ReplaceAllString(g.text, "")+" "+g.details.Text("additionalProperty")), map[string]int{}
	longestFirst := slices.Clone(m.fields)
	slices.SortStableFunc(longestFirst, func(a, b field) int { return len(b.name) - len(a.name) })
	for _, at := range longestFirst {
		name := spaced(at.name)
		place := strings.Index(text, name)
		if place >= 0 && name != "  " && len(at.path) > len(g.path) && slices.Equal(at.path[:len(g.path)], g.path) {
			named, places[at.name] = append(named, at), place
			text = strings.ReplaceAll(text, name, " "+strings.Repeat("-", len(name)-2)+" ")
		}
	}
	slices.SortStableFunc(named, func(a, b field) int { return places[a.name] - places[b.name] })
	return named
}

// hintedIn returns the fields whose value a gripe quotes, or else those whose name ends in a word of it.
func (m *mender) hintedIn(g gripe) []field {
	var quoted, similar []field
	text := spaced(g.text)
	for _, at := range m.fields {
		value, words := As[string](at.value), rules.Words(at.name)
		switch {
		case at.value == nil:
		case len(value) > 2 && strings.Contains(g.text, value), len(value) > 10 && strings.Contains(g.text, value[:10]+`"...`), strings.Contains(" "+g.text, " "+string(at.value)+" is "):
			quoted = append(quoted, at)
		case len(words) > 0 && strings.Contains(text, " "+words[len(words)-1]+" "):
			similar = append(similar, at)
		}
	}
	if len(quoted) > 0 {
		return quoted
	}
	return similar
}

// refill gives a field the next of the values that a gripe suggests, or else that its schema
// does, so that mending ends. An optional field is left out when the gripe has no more.
func (m *mender) refill(at field, g gripe) {
	wants := g.wants()
	schema := union(at.schema, wants.Without("format", "const"))
	// An earlier complaint may have changed the type.
	if !wants.Has("type") && at.value != nil && at.value[0] != '"' && schema.Text("type") != "integer" {
		kind := cmp.Or(map[byte]string{'{': "object", '[': "array", 't': "boolean", 'f': "boolean"}[at.value[0]], "number")
		at.schema, schema = at.schema.With("type", Encode(kind)), schema.With("type", Encode(kind))
	}
	values := m.suggested(at, g, wants, schema)
	if len(values) == 0 && (at.value == nil || !at.optional) {
		values = m.choices(at.name, at.schema, 1)
		if As[string](at.value) != "" && !at.schema.Has("enum") {
			values = append(values, Encode("1"), Encode("ABC-123"), Encode("sample/sample"))
		}
	}
	values = worthTrying(values)
	next := slices.IndexFunc(values, func(value json.RawMessage) bool { return bytes.Equal(value, at.value) }) + 1
	switch {
	case next < len(values) && string(values[next]) != "null":
		m.set(at, values[next])
	case at.optional:
		m.set(at, nil)
	}
}

// suggested returns the values that a gripe leads to, given what it wants and the schema with that added.
func (m *mender) suggested(at field, g gripe, wants, schema Object) (values []json.RawMessage) {
	var texts []string
	if text := As[string](wants["const"]); text != "" {
		texts = append(texts, text)
	} else if wants.Has("const") {
		values = append(values, wants["const"])
	}
	texts = append(texts, examplesIn(g.text)...)
	kind := rules.MarkedSampleFor(wants.Text("format"), wants.Text("format"), g.text)
	if kind.Kind != "text" && kind.Marked != "-" && !wants.Has("pattern") {
		texts = append(texts, strings.ReplaceAll(kind.Marked, "MARK", "sample"))
	}
	for _, text := range texts {
		switch kind := cmp.Or(schema.Text("type"), "string"); {
		case kind != "string" && json.Valid([]byte(text)):
			values = append(values, Encode(json.RawMessage(text)))
		case kind == "array" && wants.Has("const"):
			values = append(values, Encode([]string{text}))
		case kind == "string":
			values = append(values, Encode(text))
		}
	}
	if !bytes.Equal(Encode(schema), Encode(union(at.schema, nil))) {
		values = append(values, m.choices(at.name, schema.Without("default", "examples"), 1)[0])
	}
	ours := m.choices(at.name, at.schema, 1)
	for i, value := range values {
		isOurs := slices.ContainsFunc(ours, func(our json.RawMessage) bool { return bytes.Equal(our, value) })
		if !isOurs {
			values[i] = m.harmless(value)
		}
	}
	return slices.DeleteFunc(values, func(value json.RawMessage) bool { return value == nil })
}

var hostInText = regexp.MustCompile(`(://(?:[^/@"\s]*@)?|@)?([\w-]+(?:\.[\w-]+)+|\[[\da-fA-F:.]*:[\da-fA-F:.]*\]|\b[\w-]+)`)

// harmless keeps a complaint from choosing where our call points. It moves each
// host that the schema did not give under .test, and returns nil for a user's file.
func (m *mender) harmless(value json.RawMessage) json.RawMessage {
	for leaf := range outputs.Leaves(Encode([]json.RawMessage{value})) {
		if privatePath.MatchString(leaf.Text) {
			return nil
		}
	}
	if bytes.Contains(value, []byte(`\u`)) || bytes.Contains(value, []byte(`\/`)) { // an escape could hide a host
		return nil
	}
	moved := hostInText.ReplaceAllFunc(value, func(found []byte) []byte {
		match := hostInText.FindSubmatch(found)
		host := strings.ToLower(string(match[2]))
		_, isPublic := publicsuffix.PublicSuffix(host)
		isHost := bytes.HasPrefix(found, []byte("://")) || strings.Contains(host, ".") && (isPublic || len(match[1]) > 0) || strings.Count(host, ".") == 3
		if !isHost || strings.HasSuffix(host, ".test") || host == "127.0.0.1" || strings.Contains(m.given, host) {
			return found
		}
		return slices.Concat(found, []byte(".test"))
	})
	if !json.Valid(moved) {
		return nil
	}
	return moved
}
