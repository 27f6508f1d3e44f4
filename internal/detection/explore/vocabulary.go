package explore

import (
	"cmp"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/sandboxscan/sandboxscan/internal/wasm"
	"github.com/sandboxscan/sandboxscan/internal/wasm/flow"
	"github.com/sandboxscan/sandboxscan/internal/wasm/program"
)

// A word is text that could be an input, and the place where the code has it.
type word struct {
	text string
	site int
}

// A vocabulary is what the tool's own code mentions.
type vocabulary struct {
	// words are all of its short strings, the likeliest inputs first.
	words []word
	// compared has the strings that each input is compared with, and numbers the numbers.
	compared map[*flow.Input][]word
	numbers  map[*flow.Input][]program.Number
	// fields are the JSON fields of its structs.
	fields []program.Field
}

// notAnInput matches a format string, several lines, a blank, and a sentence.
var notAnInput = regexp.MustCompile(`%[-+#.\d]*[a-zA-Z]|\n.|^\s*$|(?:\S+\s+){4}`)

func couldBeInput(text string) bool {
	const longest = 80
	return len(text) <= longest && wasm.IsText([]byte(text)) && !notAnInput.MatchString(text)
}

func readVocabulary(p *program.Program, flows *flow.Result) *vocabulary {
	v := &vocabulary{fields: p.JSONFields(), compared: map[*flow.Input][]word{}, numbers: map[*flow.Input][]program.Number{}}
	// A compiler may compare a short string as a number. spelt has such strings, by site.
	spelt, priority := map[int]word{}, map[string]int{}
	for _, s := range p.Strings {
		i := slices.IndexFunc(s.Sites, func(site int) bool { return p.Own[p.FunctionOf(site)] })
		if i < 0 {
			continue
		}
		w := word{exampleOf(s.Value), s.Sites[i]}
		if !couldBeInput(w.text) {
			continue
		}
		if _, known := priority[w.text]; !known {
			v.words = append(v.words, w)
		}
		// First come words that were hidden under an encoding, then flags, then words
		// that are compared with something, then those without a space.
		priority[w.text] = slices.Index([]bool{s.Layers != nil, strings.HasPrefix(w.text, "-"), s.Compared, !strings.Contains(w.text, " "), true}, true)
		for _, site := range s.Sites {
			if s.Compared {
				spelt[site] = w
			}
		}
	}
	slices.SortStableFunc(v.words, func(a, b word) int { return cmp.Or(priority[a.text]-priority[b.text], a.site-b.site) })
	for _, c := range flows.Comparisons {
		w, isSpelt := spelt[c.Site]
		switch {
		case c.Text != "":
			w = word{exampleOf(c.Text), c.Site}
		case !isSpelt:
			v.numbers[c.Input] = append(v.numbers[c.Input], program.Number{Site: c.Site, Value: c.Number})
			continue
		}
		if couldBeInput(w.text) && !slices.ContainsFunc(v.compared[c.Input], func(old word) bool { return old.text == w.text }) {
			v.compared[c.Input] = append(v.compared[c.Input], w)
		}
	}
	return v
}

// valuesFor returns what the code compares an input with, as text.
func (v *vocabulary) valuesFor(input *flow.Input) []word {
	values := slices.Clone(v.compared[input])
	for _, n := range v.numbers[input] {
		isLetter := '0' <= n.Value && n.Value <= 'z' && alphanumeric.MatchString(string(rune(n.Value)))
		switch {
		case input.Numeric && n.Value > 0:
			// One of the two passes a test for "equal", "at least" or "more".
			values = append(values, word{strconv.FormatInt(n.Value, 10), n.Site}, word{strconv.FormatInt(n.Value+1, 10), n.Site})
		case isLetter && !input.Numeric:
			values = append(values, word{string(rune(n.Value)), n.Site})
		}
	}
	if input.Numeric {
		// The code may compare it with a limit that it works out, or not expect such values.
		for _, text := range []string{"0", "-1", "9", "1000"} {
			values = append(values, word{text, input.Site})
		}
	}
	return values
}
