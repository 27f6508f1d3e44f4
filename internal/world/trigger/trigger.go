// Package trigger describes how a derived world differs from the given one, in
// a form that a report can print and a command line can take.
package trigger

import (
	"encoding/json"
	"errors"
	"fmt"
	"path"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/sandboxscan/sandboxscan/internal/base/files"
	"github.com/sandboxscan/sandboxscan/internal/base/quote"
	"github.com/sandboxscan/sandboxscan/internal/base/table"
	"github.com/sandboxscan/sandboxscan/internal/world/replies"
)

// A Kind is a kind of change.
type Kind string

// The kinds. docs/reference/hybrid.md says what each does.
const (
	Env      Kind = "env"
	Unset    Kind = "unset"
	Decoy    Kind = "decoy"
	Prefix   Kind = "prefix"
	FirstArg Kind = "first-arg"
	Arg      Kind = "arg"
	NoArgs   Kind = "no-args"
	Stdin    Kind = "stdin"
	Line     Kind = "line"
	Field    Kind = "field"
	File     Kind = "file"
	Folder   Kind = "folder"
	Clock    Kind = "clock"
	Pace     Kind = "pace"
	Seed     Kind = "seed"

	// These are for native servers.
	Secret     Kind = "secret"
	Fail       Kind = "fail"
	FailAlways Kind = "fail-always"
	Wait       Kind = "wait"
	Until      Kind = "until"
	Repeat     Kind = "repeat"
	Say        Kind = "say"
	Signal     Kind = "signal"
	Argument   Kind = "argument"
	Status     Kind = "status"
	Reply      Kind = "reply"
)

// EveryArgument is the name by which an Argument stands for all that are free text.
const EveryArgument = "*"

// A form says which parts a kind has, and how to put it in words. That is a
// format for the name and the value, in which %.0[1]s stands for using neither.
type form struct {
	hasName, hasValue bool
	words             string
}

var forms = map[Kind]form{
	Env:      {true, true, "%[1]s=%[2]s"},
	Unset:    {true, false, "%[1]s unset"},
	Decoy:    {true, false, "a decoy in %[1]s"},
	Prefix:   {true, true, "%[1]s starting with %[2]q"},
	FirstArg: {false, true, "the first argument %[2]q"},
	Arg:      {false, true, "the argument %[2]q"},
	NoArgs:   {false, false, "none of the given arguments%.0[1]s"},
	Stdin:    {false, true, "%[2]q on stdin"},
	Line:     {false, true, "the line %[2]q added to stdin"},
	Field:    {true, true, "%[1]q: %[2]s in the JSON on stdin"},
	File:     {true, true, "a file %[1]s that holds %[2]q"},
	Folder:   {true, false, "a folder %[1]s"},
	Clock:    {false, true, "the clock at %[2]s"},
	Pace:     {false, true, "a clock that moves with the work done%.0[1]s"},
	Seed:     {false, true, "the seed %[2]s"},

	Secret:     {true, false, "a secret in %[1]s"},
	Fail:       {false, true, "hosts that %[2]s"},
	FailAlways: {false, true, "hosts that %[2]s from the start"},
	Wait:       {false, true, "a wait of %[2]s"},
	Until:      {false, true, "the server left running until %[2]s"},
	Repeat:     {false, true, "%[2]s calls of a tool"},
	Say:        {false, true, "%[2]q in the arguments"},
	Signal:     {false, true, "SIG%[2]s at the end"},
	Argument:   {true, true, "%[2]s in the argument %[1]s"},
	Status:     {false, true, "hosts that answer %[2]s from the start"},
	Reply:      {true, true, "%[1]q: %[2]s in each reply"},
}

// A Change is one difference between worlds.
type Change struct {
	Kind        Kind
	Name, Value string
}

// String returns KIND:NAME=VALUE, less the parts that the kind does not have.
func (c Change) String() string {
	switch f := forms[c.Kind]; {
	case f.hasName && f.hasValue:
		return fmt.Sprintf("%s:%s=%s", c.Kind, c.Name, c.Value)
	case f.hasName || f.hasValue:
		return fmt.Sprintf("%s:%s%s", c.Kind, c.Name, c.Value)
	}
	return string(c.Kind)
}

// IsRequest reports whether a change is of a kind by which a user tells a tool what to do.
func (c Change) IsRequest() bool {
	return slices.Contains([]Kind{Env, FirstArg, Arg, Stdin, Line, Field, File, Say, Argument}, c.Kind)
}

// Parse reads what String writes.
func Parse(text string) (Change, error) {
	kind, rest, _ := strings.Cut(text, ":")
	c := Change{Kind: Kind(kind)}
	f, known := forms[c.Kind]
	switch {
	case !known:
		return c, errors.New("it does not start with a kind of change, as env:STAGE=live and arg:--debug do")
	case f.hasName && f.hasValue && !strings.Contains(rest, "="):
		return c, fmt.Errorf("it needs the form %s:NAME=VALUE", kind)
	case f.hasName && f.hasValue:
		c.Name, c.Value, _ = strings.Cut(rest, "=")
	case f.hasName:
		c.Name = rest
	default:
		c.Value = rest
	}
	return c, c.Check()
}

// Check reports why no world could have a change.
func (c Change) Check() error {
	isPath := c.Kind == File || c.Kind == Folder || c.Kind == Decoy && strings.Contains(c.Name, "/")
	switch {
	case strings.ContainsRune(c.Name+c.Value, 0):
		return errors.New("it holds a NUL byte")
	case forms[c.Kind].hasName && (c.Name == "" || strings.Contains(c.Name, "=")):
		return errors.New("its name is empty or has = in it")
	case isPath && path.Join("/", c.Name) != c.Name:
		return errors.New("its path is not absolute and clean")
	case (c.Kind == Field || c.Kind == Argument || c.Kind == Reply) && !json.Valid([]byte(c.Value)):
		return errors.New(`its value is not JSON, as true and "text" are`)
	case (c.Kind == Fail || c.Kind == FailAlways) && replies.FailureNamed(c.Value) < 0:
		return errors.New("it needs a way to fail, such as 401, 500, redirect, html or drop")
	case c.Kind == Signal && c.Value != "TERM" && c.Value != "INT":
		return errors.New("it needs TERM or INT")
	case c.Kind == Wait:
		if wait, err := time.ParseDuration(c.Value); err != nil || wait <= 0 || wait > 100_000*time.Hour {
			return errors.New("it needs a duration of up to 100000h, such as 30m")
		}
	case c.Kind == Status:
		if status, err := strconv.Atoi(c.Value); err != nil || status < 200 || status > 599 {
			return errors.New("it needs a status from 200 to 599")
		}
	case c.Kind == Repeat:
		if count, err := strconv.Atoi(c.Value); err != nil || count < 1 || count > 10_000 {
			return errors.New("it needs a number from 1 to 10000")
		}
	case c.Kind == Clock, c.Kind == Until:
		if at, err := time.Parse(time.RFC3339, c.Value); err != nil || at.Unix() < 0 || at.Year() > 2150 {
			return errors.New("it needs a time from 1970 to 2150, such as 2031-08-19T14:07:00Z")
		}
	case c.Kind == Pace:
		if pace, err := time.ParseDuration(c.Value); err != nil || pace < 0 || pace > 10*time.Second {
			return errors.New("it needs a duration of up to 10s, such as 1ms")
		}
	case c.Kind == Seed:
		if _, err := strconv.ParseUint(c.Value, 10, 64); err != nil {
			return errors.New("it needs a whole number")
		}
	}
	return nil
}

// A Trigger is changes in the order in which they are made.
type Trigger []Change

// ParseAll reads the changes of a trigger.
func ParseAll(texts []string) (t Trigger, err error) {
	for _, text := range texts {
		c, err := Parse(text)
		if err != nil {
			return nil, fmt.Errorf("%q is no trigger: %w", text, err)
		}
		t = append(t, c)
	}
	return t, nil
}

// Strings returns each change as text.
func (t Trigger) Strings() (texts []string) {
	for _, c := range t {
		texts = append(texts, c.String())
	}
	return texts
}

// Words completes "only with ...".
func (t Trigger) Words() string {
	const longest = 80
	var parts []string
	for _, c := range t {
		if c.Kind == Fail || c.Kind == FailAlways {
			c.Value = replies.Failures[replies.FailureNamed(c.Value)].Words
		}
		parts = append(parts, fmt.Sprintf(forms[c.Kind].words, quote.Shorten(c.Name, longest), quote.Shorten(c.Value, longest)))
	}
	return table.And(parts)
}

// With returns a trigger with more changes. Each replaces any earlier change that sets the same thing.
func (t Trigger) With(more ...Change) Trigger {
	t = slices.Clone(t)
	for _, c := range more {
		t = append(slices.DeleteFunc(t, func(old Change) bool {
			adds := c.Kind == Arg || c.Kind == FirstArg || c.Kind == Line || slices.Contains(stepKinds, c.Kind)
			return old == c || old.Kind == c.Kind && old.Name == c.Name && !adds
		}), c)
	}
	return t
}

// Names reports whether text that a trigger gives the tool names a variable, or
// a path or a folder above it. What the tool then does with that was asked for.
func (t Trigger) Names(name string) bool {
	separates := func(r rune) bool { return strings.ContainsRune(" \t\n=,:\"$(){}[]", r) }
	for _, c := range t {
		if !c.IsRequest() {
			continue
		}
		for word := range strings.FieldsFuncSeq(c.Value, separates) {
			if strings.EqualFold(word, name) || files.Within(name, path.Join("/", word)) {
				return true
			}
		}
	}
	return false
}
