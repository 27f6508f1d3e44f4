package taint

import (
	"cmp"
	"math"
	"strings"
)

func (a *analysis) equal(left, right value, isLoose bool) *boolean {
	_, leftIsUnknown := left.(*unknown)
	_, rightIsUnknown := right.(*unknown)
	if rightIsUnknown && !leftIsUnknown {
		left, right = right, left
	}
	switch x := left.(type) {
	case *unknown:
		switch {
		case isNothing(right):
			return testOf(x.taint.decider(), IsSet, nil).not()
		case x.isNumber && x.taint.secrets() != 0:
			return telling(x.taint, nil)
		}
		return testOf(x.taint.decider(), Is, right)
	case nothing:
		y, is := right.(nothing)
		return booleanOf(is && (isLoose || a.isPython || (x == null) == (y == null)))
	case *text:
		if y, is := right.(*text); is {
			return a.equalTexts(x, y)
		}
	case number:
		if y, is := right.(number); is {
			return a.compare("==", x, y)
		}
	case *boolean:
		if y, is := right.(*boolean); is {
			return equalBooleans(x, y)
		}
	case *object:
		if _, is := right.(*object); is && (left == right || !a.isPython || !isLoose) {
			return booleanOf(left == right)
		}
		if isLoose && isSomething(right) {
			return perhaps
		}
	}
	if isLoose && !a.isPython && isSomething(right) {
		return perhaps
	}
	return no
}

func equalBooleans(x, y *boolean) *boolean {
	if !y.isCertain() {
		x, y = y, x
	}
	switch {
	case !y.isCertain():
		return perhaps
	case y.canBeTrue:
		return x
	}
	return x.not()
}

func (a *analysis) equalTexts(x, y *text) *boolean {
	if x.isConstant() {
		x, y = y, x
	}
	switch {
	case x.isConstant(), !x.hasHoles() && !y.hasHoles() && !y.isConstant():
		return booleanOf(x.is == y.is)
	case y.is == "" && x.is != hole:
		return no
	case y.is == "":
		return a.truth(x).not()
	case x.hasHoles():
		start, _, _ := strings.Cut(x.is, hole)
		if !y.hasHoles() && !strings.HasPrefix(y.is, start) {
			return no
		}
		return testOf(x.all.decider(), Is, y)
	case x.all.secrets() == 0 && x.isOfForm() && len(x.is) > 1:
		return testOf(x.all.decider(), Has, y)
	case x.all.secrets() == 0:
		return booleanOf(x.is == y.is)
	case len(x.is) <= 2 && x.all.altered != 0: // a digit of an encoded secret
		return telling(x.all, booleanOf(x.is == y.is))
	case len(x.is) <= 2:
		return perhaps
	case len(x.is) > len(y.is): // a secret is no placeholder
		return no
	}
	return testOf(a.formOf(x), Is, y)
}

// formOf returns the origin of a test of a secret's content.
func (a *analysis) formOf(t *text) *origin {
	secrets := a.sources.in(t.all.secrets())
	if len(secrets) == 0 {
		return nil
	}
	return &origin{subject: Secret, name: secrets[0].Name}
}

var mirrored = map[string]string{"<": ">", "<=": ">=", ">": "<", ">=": "<=", "==": "=="}

func (a *analysis) compare(operator string, left, right value) *boolean {
	first, leftIsText := left.(*text)
	second, rightIsText := right.(*text)
	if leftIsText && rightIsText {
		if first.isConstant() && second.isConstant() {
			return booleanOf(Relation(operator).Holds(strings.Compare(first.is, second.is)))
		}
		return testOf(first.all.decider(), Relation(operator), second)
	}
	left, right = a.toNumber(left), a.toNumber(right)
	x, leftIsKnown := left.(number)
	y, rightIsKnown := right.(number)
	switch both := taintOf(left).and(taintOf(right)); {
	case both.secrets() != 0 && leftIsKnown && rightIsKnown:
		return telling(both, booleanOf(Relation(operator).Holds(cmp.Compare(x.is, y.is))))
	case both.secrets() != 0:
		return telling(both, nil)
	case leftIsKnown && rightIsKnown && operator == "==" && x.isMeasured != y.isMeasured && min(x.is, y.is) > 0:
		return perhaps
	case leftIsKnown && rightIsKnown:
		return booleanOf(!math.IsNaN(x.is) && !math.IsNaN(y.is) && Relation(operator).Holds(cmp.Compare(x.is, y.is)))
	case leftIsKnown:
		return testOf(taintOf(right).decider(), Relation(mirrored[operator]), left)
	}
	return testOf(taintOf(left).decider(), Relation(operator), right)
}
