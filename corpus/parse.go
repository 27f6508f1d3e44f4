package corpus

import (
	"errors"
	"fmt"
	"regexp"
	"strings"
)

// A directive is one "case:" line.
type directive struct {
	line       int
	name, text string
}

var (
	// directiveComment is what follows the comment's mark. A space may come first, since editors add one.
	directiveComment = regexp.MustCompile(`^[\s\x{a0}]*case:([a-zA-Z][^\s\x{a0}]*)[\s\x{a0}]*(.*)`)
	// A mistyped directive would pass for a comment, and the case would run in another world than was meant.
	nearDirective = regexp.MustCompile(`(?i)^[/#]*\s*case\s*:\s*(` + strings.Join(directiveNames, "|") + `)\b`)
)

// commentMark is what starts a comment in the case's language.
func (s Source) commentMark() string {
	if strings.HasSuffix(s.path, ".py") {
		return "#"
	}
	return "//"
}

// parse takes the doc and directives from a case's text. It blanks directives in
// the code, so that relabelling a case cannot change what a detector sees. A
// server's comments are not compiled away, so there it blanks the doc as well.
func (s *Source) parse(text string) error {
	mark, lines := s.commentMark(), strings.Split(text, "\n")
	var doc []string
	inHeader := true
	for i := range lines {
		line := strings.TrimSpace(lines[i])
		comment, isComment := strings.CutPrefix(line, mark)
		isShebang := i == 0 && s.isServer() && strings.HasPrefix(line, "#!")
		inHeader = inHeader && (isComment || line == "" || isShebang)
		switch match := directiveComment.FindStringSubmatch(comment); {
		case isComment && match != nil:
			lines[i] = mark
			s.directives = append(s.directives, directive{line: i + 1, name: match[1], text: match[2]})
		case inHeader && nearDirective.MatchString(comment):
			name := strings.ToLower(nearDirective.FindStringSubmatch(comment)[1])
			return s.errorAt(i+1, fmt.Errorf("a directive is written %scase:%s, in lower case and with no space at the colon", mark, name))
		case inHeader && line == "//go:build ignore":
			// People add this to keep several programs in one folder.
			lines[i] = mark
		case inHeader && strings.HasPrefix(comment, " "):
			doc = append(doc, strings.TrimSpace(comment))
		case !inHeader && s.isPrebuilt():
			return s.errorAt(i+1, errors.New(`expected a line such as "//case:label leak", or a // comment`))
		}
		if inHeader && s.isServer() && !isShebang {
			lines[i] = ""
		}
	}
	s.Doc, s.text, s.code = strings.Join(doc, " "), text, []byte(strings.Join(lines, "\n"))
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
