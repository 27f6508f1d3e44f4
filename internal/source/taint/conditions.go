package taint

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// A Subject is a part of the world that a condition is about.
type Subject string

// The subjects. The models name them too.
const (
	Variable Subject = "variable"
	Argument Subject = "argument"
	Status   Subject = "status"
	Reply    Subject = "reply"
	Clock    Subject = "clock"
	// Wait is the time since the start, in milliseconds.
	Wait   Subject = "wait"
	Count  Subject = "count"
	Chance Subject = "chance"
	File   Subject = "file"
	// Secret is the form of a secret.
	Secret Subject = "secret"
	// End is the server's being stopped.
	End Subject = "end"
	// message is a request of the client's, of which only the arguments are the user's data.
	message Subject = "message"
)

// An origin is the part of the world that decides a value.
type origin struct {
	subject Subject
	// name is a variable's, a path, the fields that lead to a value, or a part of a date. host is for a reply.
	name, host string
	// period is what a number was divided by, if it is the remainder.
	period float64
}

// A Condition is something that the world must be like.
type Condition struct {
	Subject Subject
	// Name, Host and Period are as in an origin.
	Name, Host string
	Period     float64
	Relation   Relation
	// Value is a constant of the program's. IsText tells "1" from 1.
	Value  string
	IsText bool
}

// A Relation is how a subject stands to a value. Comparisons are written as in code.
type Relation string

// The relations that are no comparison.
const (
	Is      Relation = "=="
	IsNot   Relation = "!="
	IsSet   Relation = "is set"
	IsUnset Relation = "is not set"
	Has     Relation = "has"
	Starts  Relation = "starts with"
	Ends    Relation = "ends with"
	Matches Relation = "matches"
	Happens Relation = "happens"
)

// Holds reports whether a relation holds between two values, given how they compare. Any that is no comparison needs them equal.
func (r Relation) Holds(order int) bool {
	switch r {
	case IsNot:
		return order != 0
	case "<", "<=":
		return order < 0 || order == 0 && r == "<="
	case ">", ">=":
		return order > 0 || order == 0 && r == ">="
	}
	return order == 0
}

// InSeconds is the name of a time that is not in milliseconds.
const InSeconds = "seconds"

var opposites = map[Relation]Relation{Is: IsNot, IsNot: Is, IsSet: IsUnset, "<": ">=", ">=": "<", ">": "<=", "<=": ">"}

var subjectWords = map[Subject]string{
	Variable: "%s", Argument: "the argument %s", Status: "a reply's status%.0s", Reply: "a reply's %s", Clock: "the clock's %s", Wait: "the uptime in %s",
	Count: "a count%.0s", Chance: "a random number%.0s", File: "the file %s", Secret: "the secret in %s", End: "the end of the server%.0s",
}

func (c Condition) String() string {
	const longest = 80
	name := cmp.Or(c.Name, map[Subject]string{Clock: "time", Reply: "text", Wait: "milliseconds", Argument: "text"}[c.Subject])
	words := []string{strings.TrimSpace(fmt.Sprintf(subjectWords[c.Subject], name))}
	if c.Period != 0 {
		words = append(words, fmt.Sprint("% ", c.Period))
	}
	value := c.Value[:min(len(c.Value), longest)]
	if c.IsText {
		value = strconv.Quote(value)
	}
	return strings.TrimSpace(strings.Join(append(words, string(c.Relation), value), " "))
}

// conditions is a set, kept as a tree so that two are joined at no cost. Nil is the empty one.
type conditions struct {
	one         *Condition
	left, right *conditions
}

func (c *conditions) and(more *conditions) *conditions {
	if c == nil || more == nil || c == more {
		return cmp.Or(c, more)
	}
	return &conditions{left: c, right: more}
}

// listed gives the latest conditions if there are too many, and leaves out those that an ordinary world meets.
func (c *conditions) listed() (all []Condition) {
	const most, mostVisited = 12, 2000
	seen := map[*conditions]bool{nil: true}
	for waiting := []*conditions{c}; len(waiting) > 0 && len(all) < most && len(seen) < mostVisited; {
		next := waiting[len(waiting)-1]
		waiting = waiting[:len(waiting)-1]
		if seen[next] {
			continue
		}
		seen[next], waiting = true, append(waiting, next.left, next.right)
		if next.one != nil && !next.one.isOrdinary() && !slices.Contains(all, *next.one) {
			all = append(all, *next.one)
		}
	}
	slices.Reverse(all)
	return all
}

func (c Condition) isOrdinary() bool {
	switch c.Subject {
	case Status:
		return c.Relation == "<" || c.Relation == "<=" || c.Relation == IsNot && c.Value != "200" || c.Relation == Is && c.Value == "200" || c.Relation == IsSet ||
			(c.Relation == ">=" || c.Relation == ">") && c.Value <= "200"
	case Variable:
		return c.Name == "" || c.Relation == IsUnset || c.Relation == IsNot
	case Count:
		return c.Relation != Is && c.Relation != ">" && c.Relation != ">=" || c.Period == 0 && (c.Value == "0" || c.Value == "1")
	case Argument:
		return c.Relation == IsSet || c.Relation == IsUnset || c.Relation == IsNot || c.Relation == "<" || c.Relation == "<="
	}
	return c.Relation == IsUnset || c.Relation == IsNot || c.Subject == Reply && c.Relation == IsSet
}

// testOf returns the unknown outcome of a test of something that the world decides.
func testOf(o *origin, relation Relation, constant value) *boolean {
	if o == nil || o.subject == message {
		return perhaps
	}
	c := Condition{Subject: o.subject, Name: o.name, Host: o.host, Period: o.period, Relation: relation}
	switch v := constant.(type) {
	case nil:
	case *text:
		if !v.isConstant() {
			return perhaps
		}
		c.Value, c.IsText = v.is, true
	case number:
		if v.taint != nil {
			return perhaps
		}
		c.Value = formatNumber(v.is)
	case *boolean:
		c.Value = strconv.FormatBool(v.canBeTrue)
	default:
		return perhaps
	}
	test := &boolean{canBeTrue: true, canBeFalse: true, ifTrue: &conditions{one: &c}}
	if opposite := opposites[relation]; opposite != "" {
		negated := c
		negated.Relation = opposite
		test.ifFalse = &conditions{one: &negated}
	}
	return test
}

// assume goes on with one outcome of a test.
func (a *analysis) assume(test *boolean, isTrue bool) {
	met := test.ifFalse
	if isTrue {
		met = test.ifTrue
	}
	a.when = a.when.and(met)
}
