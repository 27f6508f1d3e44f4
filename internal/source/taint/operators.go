package taint

import (
	"cmp"
	"math"
	"strconv"
	"strings"
)

// The names of the methods by which Python's classes define operators.
var operatorMethods = map[string]string{"+": "__add__", "-": "__sub__", "*": "__mul__", "/": "__truediv__", "%": "__mod__", "|": "__or__", "&": "__and__"}

// operator returns the method by which a value of Python defines an operator, not bound, or nil.
func (a *analysis) operator(v value, name string) value {
	if !a.isPython || name == "" {
		return nil
	}
	if o, isObject := v.(*object); isObject && len(o.parents) > 0 && o.role != classRole {
		if own := a.inherited(o.parents[0], name); own != nil {
			return own
		}
	}
	return a.inherited(a.prototypeOf(v), name)
}

func (a *analysis) operate(operator string, left, right value) value {
	a.steps += len(optionsOf(left))*len(optionsOf(right)) - 1
	return mapped(left, func(left value) value {
		if own := a.operator(left, operatorMethods[operator]); own != nil {
			return a.call(own, left, right)
		}
		return mapped(right, func(right value) value { return a.operateOnce(operator, left, right) })
	})
}

func (a *analysis) operateOnce(operator string, left, right value) value {
	switch operator {
	case "==", "===":
		return a.equal(left, right, operator == "==")
	case "!=", "!==":
		return a.equal(left, right, operator == "!=").not()
	case "<", "<=", ">", ">=":
		return a.compare(operator, left, right)
	}
	_, leftIsText := left.(*text)
	_, rightIsText := right.(*text)
	if operator == "+" && (leftIsText || rightIsText) {
		return mapped(a.toText(left), func(left value) value {
			return mapped(a.toText(right), func(right value) value {
				a.steps += (len(left.(*text).is) + len(right.(*text).is)) / 256
				return concatenate(left.(*text), right.(*text))
			})
		})
	}
	if _, isNumber := left.(number); isNumber && operator == "*" && a.operator(right, "__mul__") != nil {
		return a.operate(operator, right, left)
	}
	left, right = a.toNumber(left), a.toNumber(right)
	x, leftIsKnown := left.(number)
	y, rightIsKnown := right.(number)
	isZero := func(n number, isKnown bool) bool { return isKnown && n.is == 0 && n.taint == nil }
	if (operator == "&" || operator == "*") && (isZero(x, leftIsKnown) || isZero(y, rightIsKnown)) {
		return number{}
	}
	if leftIsKnown && rightIsKnown {
		return number{calculate(operator, x.is, y.is), x.taint.and(y.taint).changed(), x.isMeasured || y.isMeasured}
	}
	return unknownSum(operator, left, right)
}

func unknownSum(operator string, left, right value) value {
	m := mixtureOf(left, right)
	isNumber := func(v value) bool {
		u, isUnknown := v.(*unknown)
		return !isUnknown || u.isNumber
	}
	if operator == "+" && !isNumber(left) && !isNumber(right) {
		return m.unknown()
	}
	made := m.number()
	from, other := taintOf(left).decider(), taintOf(right).decider()
	divisor, isConstant := right.(number)
	switch {
	case from == nil:
	case operator == "-" && from.subject == Clock && other != nil && other.subject == Clock:
		made.taint = &taint{origin: &origin{subject: Wait, name: from.name}}
	case operator == "%" && isConstant:
		made.taint = &taint{made.taint.sources, made.taint.altered, &origin{from.subject, from.name, from.host, divisor.is}}
	}
	return made
}

func calculate(operator string, x, y float64) float64 {
	i, j := int64(x), int64(y)
	switch operator {
	case "+":
		return x + y
	case "-":
		return x - y
	case "*":
		return x * y
	case "/":
		return x / y
	case "//":
		return math.Floor(x / y)
	case "%":
		return math.Mod(x, y)
	case "**":
		return math.Pow(x, y)
	case "&":
		return float64(i & j)
	case "|":
		return float64(i | j)
	case "^":
		return float64(i ^ j)
	case "<<":
		return float64(i << (j & 63))
	case ">>":
		return float64(i >> (j & 63))
	case ">>>":
		return float64(uint32(i) >> (j & 31))
	}
	return math.NaN()
}

// toNumber takes one option, and returns a number or an unknown.
func (a *analysis) toNumber(v value) value {
	switch v := v.(type) {
	case number, *unknown:
		return v
	case *boolean:
		if !v.isCertain() {
			return &unknown{taint: v.tells, isNumber: true}
		}
		if v.canBeTrue {
			return numberOf(1)
		}
		return numberOf(0)
	case *text:
		parsed, err := strconv.ParseFloat(strings.TrimSpace(v.is), 64)
		if err == nil {
			return number{is: parsed, taint: v.all.changed()}
		}
	case *object:
		if time := cmp.Or(v.own("#time"), v.own("_time")); len(optionsOf(time)) == 1 { // a date, in the models
			return time
		}
		return &unknown{isNumber: true}
	}
	return mixtureOf(v).number()
}

func formatNumber(n float64) string { return strconv.FormatFloat(n, 'f', -1, 64) }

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
		return booleanOf(x.is == x.is && y.is == y.is && Relation(operator).Holds(cmp.Compare(x.is, y.is)))
	case leftIsKnown:
		return testOf(taintOf(right).decider(), Relation(mirrored[operator]), left)
	}
	return testOf(taintOf(left).decider(), Relation(operator), right)
}
