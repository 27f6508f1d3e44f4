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
