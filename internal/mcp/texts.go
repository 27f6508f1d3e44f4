package mcp

import (
	"cmp"
	"path"
	"regexp"
	"regexp/syntax"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/sandboxscan/sandboxscan/internal/rules"
	"github.com/sandboxscan/sandboxscan/internal/world/worlds"
)

func plainName(name string) string {
	return strings.ToLower(strings.NewReplacer("_", "", "-", "").Replace(name))
}

// isReference reports whether a field's [plainName] says that it takes an id.
func isReference(plain string) bool { return strings.HasSuffix(plain, "id") || plain == "handle" }

// reference returns what an earlier result gave for a field that takes an id, or "".
func (f filler) reference(name string) string {
	if plain := plainName(name); isReference(plain) {
		return cmp.Or(f.known[plain], f.known["id"])
	}
	return ""
}

// texts returns at least one string for a field. It takes the likely values that
// fit the schema. If none does, it builds a string from the length and the pattern.
func (f filler) texts(name string, schema Object) []string {
	const longest = 4096
	sample := rules.SampleFor(schema.Text("format"), name, schema.Text("description"))
	texts := []string{sample.Text}
	switch {
	case f.isOffer && path.IsAbs(f.word):
		texts = []string{strings.ReplaceAll(sample.ForPath, "PATH", f.word)}
	case f.word != "":
		texts = []string{f.word}
	case f.mark != nil:
		texts = f.markedTexts(name, schema)
	case f.reference(name) != "":
		texts = []string{f.reference(name), sample.Text}
	case sample.Kind == "path":
		texts = []string{worlds.Sample, worlds.Project}
	case sample.Kind == "folder":
		texts = []string{worlds.Project}
	}
	if f.word == "" {
		for _, given := range append(schema.List("examples"), schema["default"]) {
			if text := As[string](given); text != "" && len(texts) < 3 {
				texts = append(texts, text)
			}
		}
	}

	least, most := min(As[int](schema["minLength"]), longest), cmp.Or(As[int](schema["maxLength"]), longest)
	pattern, steps := f.patternOf(schema)
	misfit := func(text string) bool {
		length := utf8.RuneCountInString(text)
		return length < least || length > most || !f.spend(steps*len(text)/16) || !pattern.MatchString(text)
	}
	texts = slices.DeleteFunc(texts, misfit)
	if len(texts) > 0 {
		return texts
	}
	made := []string{sample.Text, strings.Repeat("a", max(least, min(most, 1), 0))}
	if parsed, err := syntax.Parse(pattern.String(), syntax.Perl); err == nil {
		made = append(made, matching(parsed, 1), matching(parsed, least), matching(parsed, least-1))
	}
	return []string{made[max(0, slices.IndexFunc(made, func(text string) bool { return !misfit(text) }))]}
}

// markedTexts returns the likely values for a field. An example from the description comes
// before a bare mark, unless the field takes prose, and the mark is then the next to be tried.
func (f filler) markedTexts(name string, schema Object) []string {
	description := schema.Text("description")
	sample := rules.MarkedSampleFor(schema.Text("format"), name, description)
	texts := []string{strings.ReplaceAll(sample.Marked, "MARK", f.mark(cmp.Or(f.field, name)))}
	examples := examplesIn(description)
	examples = examples[:min(len(examples), 1)]
	switch {
	case sample.Kind == "path":
		texts = []string{worlds.Sample, worlds.Project}
	case sample.Kind == "folder":
		texts = []string{worlds.Project}
	case sample.Kind == "command", schema.Has("format"):
	case slices.Contains([]string{"url", "email", "host", "ipv4", "sql", "repo"}, sample.Kind), takesProse.MatchString(name):
		texts = append(texts, examples...)
	default:
		texts = append(examples, texts...)
	}
	known := f.reference(name)
	isUUID := strings.Count(known, "-") == 4
	if known != "" && (isUUID || schema.Text("format") != "uuid") {
		texts = slices.Insert(texts, 0, known)
	}
	return texts
}

var takesProse = regexp.MustCompile(`(?i)(^q|query|search|term|keywords?|text|message|title|subject|description|content|body|prompt|question|comment|notes?|summary)$`)

// patternOf returns a schema's pattern and its [stepsOf]. A broken or huge pattern is taken to allow any text.
func (f filler) patternOf(schema Object) (*regexp.Regexp, int) {
	const longest, mostSteps, bytesPerStep = 8 << 10, 20_000, 16
	text := schema.Text("pattern")
	if text == "" || len(text) > longest {
		return anyText, 0
	}
	parsed, err := syntax.Parse(text, syntax.Perl)
	if err != nil || stepsOf(parsed) > mostSteps {
		return anyText, 0
	}
	f.spend(bytesPerStep * stepsOf(parsed))
	pattern, err := regexp.Compile(text)
	if err != nil {
		return anyText, 0
	}
	return pattern, stepsOf(parsed)
}

var anyText = regexp.MustCompile("")

// stepsOf estimates the size of a pattern once it is compiled, with its repeats unrolled.
func stepsOf(re *syntax.Regexp) int {
	steps := 1
	if re.Op == syntax.OpLiteral {
		steps = len(re.Rune)
	}
	for _, part := range re.Sub {
		steps += stepsOf(part)
	}
	return steps * max(1, re.Min, re.Max)
}

// matching returns a text that a pattern matches, with each repeat taken the given number of times if it allows that.
func matching(re *syntax.Regexp, times int) string {
	repeat := func(n int) string {
		once := matching(re.Sub[0], 1)
		return strings.Repeat(once, max(0, min(n, mostValue/(1+len(once)))))
	}
	switch re.Op {
	case syntax.OpLiteral:
		return string(re.Rune)
	case syntax.OpAnyChar, syntax.OpAnyCharNotNL:
		return "a"
	case syntax.OpCharClass:
		for _, r := range "a1A" {
			for span := range slices.Chunk(re.Rune, 2) {
				if span[0] <= r && r <= span[1] {
					return string(r)
				}
			}
		}
		return string(re.Rune[:min(1, len(re.Rune))])
	case syntax.OpCapture, syntax.OpAlternate:
		return matching(re.Sub[0], times)
	case syntax.OpStar, syntax.OpPlus:
		return repeat(max(1, times))
	case syntax.OpRepeat:
		if re.Max >= 0 {
			times = min(times, re.Max)
		}
		return repeat(max(re.Min, times))
	case syntax.OpConcat:
		var text strings.Builder
		for _, part := range re.Sub {
			if text.Len() < mostValue {
				text.WriteString(matching(part, times))
			}
		}
		return text.String()
	}
	return ""
}
