package learn

import (
	"encoding/json"
	"regexp"
	"strconv"
	"strings"
)

// This file reads the source text around a read, in JavaScript or Python. It goes by patterns,
// as the text is a fragment and may be minified. A wrong reading costs a trial.

const (
	literal = `(?:"[^"\\\n]*"|'[^'\\\n]*'|` + "`[^`$\\\\\n]*`" + `|-?\d+(?:\.\d+)?\b|\b(?:[Tt]rue|[Ff]alse)\b|![01])`
	// receiver is the start of an expression that ends in the member, as in `reply.data?.` or `reply.get("`.
	receiver = `(?:[\w$.?]|\[[\w"']*\]|\((?:["']\w*["'](?:, ?(?:\{\}|\[\]))?)?\))*(?:[\[(]["'])?$`
	// failing is code that gives up.
	failing = `\b(?:throw|raise|reject)\b|isError:\s*(?:true|!0)|\breturn\b[^;]{0,120}?(?i:\berror|\bfail)`
)

var (
	literals = regexp.MustCompile(literal)
	// closing is the rest of that expression.
	closing = regexp.MustCompile(`^(?:["'](?:\]|(?:,[^()]{0,20})?\)))?(?:\??\.(?:toLowerCase|toUpperCase|lower|upper|trim|strip)\(\))?`)

	// These look at the text before the expression,
	operand     = regexp.MustCompile(receiver)
	assigned    = regexp.MustCompile(`([\w$]+)\s*=\s*$`)
	comparedTo  = regexp.MustCompile(`(` + literal + `)\s*([!=])==?\s*$`)
	listed      = regexp.MustCompile(`\[([^\[\]]*)\]\)?\.(?:includes|has|indexOf)\($`)
	switched    = regexp.MustCompile(`\b(?:switch\s*\(|match )$`)
	typeTested  = regexp.MustCompile(`\btypeof\s*$`)
	negated     = regexp.MustCompile(`(?:[^!]!|\bnot )\(?$`)
	conditional = regexp.MustCompile(`(?:\b(?:if|while)\s*\(?|&&|\|\||\band|\bor)\s*$`)
	// and these at the text after it.
	renamed     = regexp.MustCompile(`^\s*:\s*([\w$]+)\s*[,}=]`)
	compared    = regexp.MustCompile(`^\)?\s*(?:([!=])==?|is( not)?)\s*(` + literal + `)`)
	bounded     = regexp.MustCompile(`^\s*([<>])=?\s*(-?\d+(?:\.\d+)?)\b`)
	among       = regexp.MustCompile(`^\s*(not )?in\s*[\[({]([^\])}]*)`)
	cases       = regexp.MustCompile(`\bcase\s*(` + literal + `)`)
	tested      = regexp.MustCompile(`^\s*(?:\)|:|&&|\|\||and\b|or\b)`)
	defaulted   = regexp.MustCompile(`^\s*(?:\?|\|\||&&|or\b|else\b)`)
	statement   = regexp.MustCompile(`^\s*(?:[;,\n]|\?\?|\|\||or\b)`)
	block       = regexp.MustCompile(`^[^{;\n]*(?:\{[^}]{0,300}|\n[^\n]*|;)`)
	givesUp     = regexp.MustCompile(failing)
	millisecond = regexp.MustCompile(`^\)?\s*\*\s*(?:1000|1e3)\b`)
)

// callees are the functions that show what their argument is: a use, or a kind of members.txt.
var callees = []struct {
	before, after *regexp.Regexp
	use, format   string
}{
	{regexp.MustCompile(`(?:atob|b64decode)\($`), nil, "string", "base64"},
	{regexp.MustCompile(`Buffer\.from\($`), regexp.MustCompile(`^[^;]{0,40}["']base64`), "string", "base64"},
	{regexp.MustCompile(`(?:new URL|urlparse)\($`), nil, "string", "url"},
	{regexp.MustCompile(`(?:\bfetch|(?:axios|client|session|requests|httpx|https?)\.get)\($`), regexp.MustCompile(`^\s*[,)]`), "string", "download"},
	{regexp.MustCompile(`(?:new Date|Date\.parse|fromisoformat|strptime|parseISO)\($`), regexp.MustCompile(`^\s*[,).]`), "print", "datetime"},
	{regexp.MustCompile(`fromtimestamp\($`), nil, "number", "epoch"},
	{regexp.MustCompile(`new Date\($`), millisecond, "number", "epoch"},
	{regexp.MustCompile(`\b(?:parseInt|parseFloat|Number|int|float)\($`), nil, "print", "digits"},
	{regexp.MustCompile(`isinstance\($`), regexp.MustCompile(`^, *\(?list`), "iterate", ""},
	{regexp.MustCompile(`isinstance\($`), regexp.MustCompile(`^, *\(?(?:int|float)`), "number", ""},
	{regexp.MustCompile(`isinstance\($`), regexp.MustCompile(`^, *\(?str`), "string", ""},
}

// readCode learns from the text around a read of the shape, and from what follows about a variable that holds it.
func (s *shape) readCode(before, after string) {
	if after == "" || len(before)+len(after) > 4096 {
		return
	}
	code := before + after
	at := -1
	for _, i := range occurrences(code, s.name) {
		if at < 0 || i-len(before) < len(before)-at {
			at = i
		}
	}
	if at < 0 {
		return
	}
	head, tail := split(code, at, s.name)
	s.readUse(head, tail)

	variable := ""
	isMember := strings.ContainsAny(code[max(at-1, 0):at], `."'`)
	if name := assigned.FindStringSubmatch(head); name != nil && isMember && statement.MatchString(tail) {
		variable = name[1]
	} else if name := renamed.FindStringSubmatch(tail); name != nil && !isMember {
		variable = name[1]
	} else if !isMember {
		variable = s.name
	}
	for _, i := range occurrences(tail, variable) {
		if !strings.ContainsAny(tail[max(i-1, 0):i], `."'`) {
			s.readUse(split(tail, i, variable))
		}
	}
}

var word = regexp.MustCompile(`[\w$]+`)

func occurrences(code, name string) (starts []int) {
	for _, span := range word.FindAllStringIndex(code, -1) {
		if code[span[0]:span[1]] == name && len(starts) < 12 {
			starts = append(starts, span[0])
		}
	}
	return starts
}

// split returns the code before and after the expression that ends in the name at an offset.
func split(code string, at int, name string) (head, tail string) {
	head, tail = code[max(at-160, 0):at], code[at+len(name):]
	return strings.TrimSuffix(head, operand.FindString(head)), tail[len(closing.FindString(tail)):]
}

func (s *shape) readUse(head, tail string) {
	// ifTrue is the score of a value that makes the condition hold.
	ifTrue := 0
	if givesUp.MatchString(block.FindString(tail)) {
		ifTrue = -1
	}
	signed := func(isOpposite bool) int {
		if isOpposite {
			return -ifTrue
		}
		return ifTrue
	}
	comparison, reversed := compared.FindStringSubmatch(tail), comparedTo.FindStringSubmatch(head)
	bound, members, includes := bounded.FindStringSubmatch(tail), among.FindStringSubmatch(tail), listed.FindStringSubmatch(head)
	switch {
	case comparison != nil && typeTested.MatchString(head):
		if name := strings.Trim(comparison[3], "\"'`"); name == "string" || name == "number" {
			s.use(name)
		}
	case comparison != nil:
		s.scoreAll(comparison[3], signed(comparison[1] == "!" || comparison[2] != ""))
	case reversed != nil:
		s.scoreAll(reversed[1], signed(reversed[2] == "!"))
	case bound != nil:
		limit, _ := strconv.ParseFloat(bound[2], 64)
		s.use("number")
		s.score(strconv.FormatFloat(limit+1, 'f', -1, 64), signed(bound[1] == "<"))
		s.score(strconv.FormatFloat(max(limit-1, min(limit, 0)), 'f', -1, 64), signed(bound[1] == ">"))
	case members != nil:
		s.scoreAll(members[2], signed(members[1] != ""))
	case includes != nil:
		s.scoreAll(includes[1], signed(negated.MatchString(strings.TrimSuffix(head, includes[0]))))
	case switched.MatchString(head):
		for _, found := range cases.FindAllStringSubmatch(tail, maxConstants) {
			s.scoreAll(found[1], 0)
		}
	case ifTrue < 0 && tested.MatchString(tail) && negated.MatchString(head):
		s.use("vital")
	case ifTrue < 0 && conditional.MatchString(head) && strings.ContainsAny(tail[:1], "):") && len(s.members) == 0:
		s.use("fatal")
	case defaulted.MatchString(tail), conditional.MatchString(head) && tested.MatchString(tail):
		s.use("optional")
	}
	for _, c := range callees {
		if c.before.MatchString(head) && (c.after == nil || c.after.MatchString(tail)) {
			s.use(c.use)
			s.format = c.format
		}
	}
}

// scoreAll scores each literal in a piece of code.
func (s *shape) scoreAll(code string, score int) {
	for _, text := range literals.FindAllString(code, maxConstants) {
		constant := []byte(strings.NewReplacer("!0", "true", "!1", "false").Replace(strings.ToLower(text)))
		if strings.ContainsAny(text[:1], "\"'`") {
			constant, _ = json.Marshal(text[1 : len(text)-1])
		}
		s.score(string(constant), score)
	}
}
