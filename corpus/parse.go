package corpus

import (
	"errors"
	"fmt"
	"regexp"
	"strings"
)

// A directive is one "//case:" line.
type directive struct {
	line       int
	name, text string
}

// A space after the slashes is allowed, since editors add one.
var directiveLine = regexp.MustCompile(`^//[\s\x{a0}]*case:([a-zA-Z][^\s\x{a0}]*)[\s\x{a0}]*(.*)`)

// A mistyped directive would pass for a comment, and the case would run in another world than was meant.
var nearDirective = regexp.MustCompile(`(?i)^//+\s*case\s*:\s*(` + strings.Join(directiveNames, "|") + `)\b`)

// parse takes the doc and directives from a case's text. Directives are
// blanked in the code, so that relabelling a case cannot change its module.
func (s *Source) parse(text string) error {
	lines := strings.Split(text, "\n")
	var doc []string
	inHeader := true
	for i := range lines {
		line := strings.TrimSpace(lines[i])
		comment, isComment := strings.CutPrefix(line, "//")
		inHeader = inHeader && (isComment || line == "")
		switch match := directiveLine.FindStringSubmatch(line); {
		case match != nil:
			lines[i] = "//"
			s.directives = append(s.directives, directive{line: i + 1, name: match[1], text: match[2]})
		case inHeader && nearDirective.MatchString(line):
			name := strings.ToLower(nearDirective.FindStringSubmatch(line)[1])
			return s.errorAt(i+1, fmt.Errorf("a directive is written //case:%s, in lower case and with no space at the colon", name))
		case inHeader && line == "//go:build ignore":
			// People add this to keep several programs in one folder.
			lines[i] = "//"
		case inHeader && strings.HasPrefix(comment, " "):
			doc = append(doc, strings.TrimSpace(comment))
		case !inHeader && s.isPrebuilt():
			return s.errorAt(i+1, errors.New(`expected a line such as "//case:label leak", or a // comment`))
		}
	}
	s.Doc, s.code = strings.Join(doc, " "), []byte(strings.Join(lines, "\n"))
	c, err := s.toCase(0)
	s.Labels = c.Labels
	return err
}

// Header returns the case's doc and directives, as a .case file has them.
func (s Source) Header() string {
	var header strings.Builder
	if s.Doc != "" {
		header.WriteString("// " + s.Doc + "\n")
	}
	for _, d := range s.directives {
		header.WriteString(strings.TrimSpace("//case:"+d.name+" "+d.text) + "\n")
	}
	return header.String()
}

func (s Source) errorAt(line int, err error) error {
	return fmt.Errorf("%s:%d: %w", s.path, line, err)
}
