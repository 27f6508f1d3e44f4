package report

// A Palette has the terminal's code for each verdict and severity. A nil Palette leaves text plain.
type Palette map[string]string

const red, green, yellow, cyan, reset = "\x1b[31m", "\x1b[32m", "\x1b[33m", "\x1b[36m", "\x1b[0m"

// Colours is the palette for a terminal.
var Colours = Palette{"findings": red, "error": red, "inconclusive": yellow, "warning": yellow, "note": cyan, "clean": green}

func (p Palette) paint(word string) string {
	if code, ok := p[word]; ok {
		return code + word + reset
	}
	return word
}
