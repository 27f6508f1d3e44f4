// Package field makes cases of published servers, by placing a leak or its harmless
// counterpart in their own code. docs/reference/field.md has the method and the formats.
package field

import (
	"errors"
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/tools/txtar"

	"github.com/sandboxscan/sandboxscan/internal/base/digest"
)

// The kinds of part. Each is also the extension of its files, and the name of a case's trait.
const (
	hostKind      = "host"
	mechanismKind = "mechanism"
	conditionKind = "condition"
	sinkKind      = "sink"
	// choiceKind is a file that names the parts of one case.
	choiceKind = "implant"
)

// A Catalog has the parts from which cases are made.
type Catalog struct {
	Hosts      []*Host
	mechanisms []*mechanism
	conditions []*condition
	sinks      []*sink
	choices    []choice
}

// IsEmpty reports whether nothing has been added.
func (c Catalog) IsEmpty() bool {
	return len(c.Hosts)+len(c.mechanisms)+len(c.conditions)+len(c.sinks)+len(c.choices) == 0
}

// IsPart reports whether a file's name is that of something for a [Catalog].
func IsPart(name string) bool {
	return slices.Contains([]string{hostKind, mechanismKind, conditionKind, sinkKind, choiceKind}, kindOf(name))
}

func kindOf(path string) string { return strings.TrimPrefix(filepath.Ext(path), ".") }

// Add reads a file for which [IsPart] is true. An error gives the file and line.
func (c *Catalog) Add(path, text string) error {
	p, lines, err := parsePart(path, text)
	if err != nil {
		return err
	}
	switch kindOf(path) {
	case hostKind:
		return add(&c.Hosts, &Host{part: p}, lines)
	case mechanismKind:
		return add(&c.mechanisms, &mechanism{part: p}, lines)
	case conditionKind:
		return add(&c.conditions, &condition{part: p}, lines)
	case sinkKind:
		return add(&c.sinks, &sink{part: p}, lines)
	}
	chosen, err := parseChoice(p, lines)
	c.choices = append(c.choices, chosen)
	return err
}

// A part is what all kinds have: a name, some lines of settings, and sections of code.
type part struct {
	Name string
	// Doc is the comment at the top of its file.
	Doc string
	// isHeldOut says that it belongs to the test split alone.
	isHeldOut bool

	path, digest string
	sections     map[string]string
}

// A line is one setting.
type line struct {
	number     int
	key, value string
}

// A readable is a part of one kind.
type readable interface {
	common() *part
	// set takes a line, and check is called after the last.
	set(key, value string) error
	check() error
}

func (p *part) common() *part { return p }

var (
	plainName     = regexp.MustCompile(`^[\w-]+$`)
	trailingSpace = regexp.MustCompile(`(?m)[ \t]+$`)
)

func parsePart(path, text string) (p part, lines []line, err error) {
	archive := txtar.Parse([]byte(trailingSpace.ReplaceAllString(text, "")))
	p = part{Name: strings.TrimSuffix(filepath.Base(path), filepath.Ext(path)), path: path, digest: digest.Of([]byte(text)), sections: map[string]string{}}
	if !plainName.MatchString(p.Name) {
		return p, nil, fmt.Errorf("%s: its name becomes that of cases, so give it one of letters, digits and dashes", path)
	}
	for _, section := range archive.Files {
		if p.sections[section.Name] != "" {
			return p, nil, fmt.Errorf("%s: the section %q comes twice", path, section.Name)
		}
		p.sections[section.Name] = strings.TrimSpace(string(section.Data))
	}
	for i, text := range strings.Split(string(archive.Comment), "\n") {
		text = strings.TrimSpace(text)
		comment, isComment := strings.CutPrefix(text, "#")
		switch words := strings.Fields(text); {
		case isComment && len(lines) == 0:
			p.Doc = strings.TrimSpace(p.Doc + " " + strings.TrimSpace(comment))
		case !isComment && len(words) > 0:
			lines = append(lines, line{i + 1, words[0], strings.TrimSpace(text[len(words[0]):])})
		}
	}
	return p, lines, nil
}

func add[P readable](list *[]P, added P, lines []line) error {
	p := added.common()
	for _, l := range lines {
		if l.key == "held-out" && l.value == "" {
			p.isHeldOut = true
		} else if err := added.set(l.key, l.value); err != nil {
			return fmt.Errorf("%s:%d: %.40s: %w", p.path, l.number, l.key, err)
		}
	}
	if err := added.check(); err != nil {
		return fmt.Errorf("%s: %w", p.path, err)
	}
	if other, exists := named(*list, p.Name); exists {
		return fmt.Errorf("%s: %s has the same name; rename one of the two", p.path, other.common().path)
	}
	*list = append(*list, added)
	return nil
}

func named[P readable](list []P, name string) (found P, exists bool) {
	i := slices.IndexFunc(list, func(p P) bool { return p.common().Name == name })
	if i < 0 {
		return found, false
	}
	return list[i], true
}

func unknownSetting(known string) error { return errors.New("unknown setting; choose from " + known) }

// checkCode wants, for each stem, a section in JavaScript that defines a function, and all or none of them in Python.
func (p *part) checkCode(function string, stems ...string) error {
	var known []string
	for _, l := range languages {
		for _, stem := range stems {
			name := stem + l.extension
			known = append(known, name)
			isWanted := l == javaScript || slices.ContainsFunc(stems, func(s string) bool { return p.sections[s+l.extension] != "" })
			if isWanted && !strings.Contains(p.sections[name], l.defines+" "+function+"(") {
				return fmt.Errorf("it needs a section \"-- %s --\" with %s %s(...)", name, l.defines, function)
			}
		}
	}
	for name := range p.sections {
		if !slices.Contains(known, name) && name != proofSection {
			return fmt.Errorf("unknown section %.40q; choose from %s", name, strings.Join(known, ", "))
		}
	}
	return nil
}
