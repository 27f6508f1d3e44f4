package explore

import (
	"regexp"
	"regexp/syntax"
	"strings"
)

var looksLikePattern = regexp.MustCompile(`^\^|^\(\?i\)|\\[dwsb]|\[.-.\]`)

// exampleOf returns text that a regular expression matches. Any other text is its own example.
func exampleOf(text string) string {
	const longest = 200
	if len(text) > longest || !looksLikePattern.MatchString(text) {
		return text
	}
	re, err := syntax.Parse(text, syntax.Perl)
	if err != nil {
		return text
	}
	return example(re)
}

// example takes the first alternative, and as few repeats as the pattern allows.
func example(re *syntax.Regexp) (text string) {
	const mostRepeats = 64
	switch re.Op {
	case syntax.OpLiteral:
		text = string(re.Rune)
		if re.Flags&syntax.FoldCase != 0 {
			text = strings.ToLower(text)
		}
	case syntax.OpAnyChar, syntax.OpAnyCharNotNL:
		text = "a"
	case syntax.OpCharClass: // the first range that has a letter or digit, from "1" up
		for i := 0; i < len(re.Rune) && !alphanumeric.MatchString(text); i += 2 {
			text = string(min(max('1', re.Rune[i]), re.Rune[i+1]))
		}
	case syntax.OpCapture, syntax.OpPlus, syntax.OpAlternate:
		text = example(re.Sub[0])
	case syntax.OpRepeat:
		text = strings.Repeat(example(re.Sub[0]), min(re.Min, mostRepeats))
	case syntax.OpConcat:
		for _, part := range re.Sub {
			text += example(part)
		}
	}
	return text
}
