package mcp

import (
	"cmp"
	"encoding/json"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/sandboxscan/sandboxscan/internal/text/outputs"
)

// A gripe is one point of a complaint.
type gripe struct {
	// path leads to the field, if the validator gave one.
	path []string
	text string
	// details are the members of an issue that came as JSON.
	details Object
}

const mostGripes = 32

// gripesIn divides a complaint. It looks into JSON, and into JSON in a string of that, down to a depth.
func gripesIn(complaint string, depth int) (gripes []gripe) {
	for _, at := range startOfJSON.FindAllStringIndex(complaint, mostGripes) {
		value := jsonAtStart(complaint[at[0]:])
		gripes = issuesIn(value, 0)
		if len(gripes) > 0 {
			return gripes
		}
		if at[0] == 0 && value != nil && depth > 0 {
			for leaf := range outputs.Leaves(value) {
				gripes = append(gripes, gripesIn(leaf.Text, depth-1)...)
			}
			return gripes
		}
	}
	complaint = preamble.ReplaceAllString(complaint, "")
	complaint = pathBelow.ReplaceAllString(complaint, " at ")
	complaint = pathAbove.ReplaceAllString(complaint, "$2 at $1")
	complaint = nextPoint.ReplaceAllString(complaint, "\n$1")
	for line := range strings.SplitSeq(wrappedLine.ReplaceAllString(complaint, "$1 $2"), "\n") {
		g := gripe{text: line}
		if match := pathInLine.FindStringSubmatch(line); match != nil {
			g.path = stepsIn(match[1] + match[2])
		}
		gripes = append(gripes, g)
	}
	return gripes
}

var (
	startOfJSON = regexp.MustCompile(`\[\s*\{|\{\s*"`)
	// A tool's name often holds a field's, and pydantic adds the input and a link.
	preamble = regexp.MustCompile(`(?i)invalid arguments|(for|executing|calling) tool '?[\w.-]+'?|validation errors? for \S+|, input_value=.*|for further information visit.*|(?m:^\s+at .*:\d+.*)`)
	// zod prints a path below its message, and pydantic above.
	pathBelow   = regexp.MustCompile(`\n\s*→ at `)
	pathAbove   = regexp.MustCompile(`(?m)^([\w.\[\]-]+)\n  (\S.*)`)
	nextPoint   = regexp.MustCompile(`[,;] (data[/ ]|[\w.\[\]]+: )`)
	wrappedLine = regexp.MustCompile(`(:)\n|\n\s*((?:Valid|Allowed|Supported|Available|Expected|Example|Use)\b)`)
	pathInLine  = regexp.MustCompile(` at "?([\w.\[\]-]*[\w\]])"?$|(?:^|\s)(?:data)?(/[\w/-]+):? must `)
)

func stepsIn(path string) []string {
	return strings.FieldsFunc(path, func(r rune) bool { return strings.ContainsRune("./[]", r) })
}

// issuesIn finds the issues of zod, pydantic and ajv in JSON. Of a union it takes the first branch.
func issuesIn(value json.RawMessage, depth int) (gripes []gripe) {
	if depth > mostDepth {
		return nil
	}
	for _, item := range As[[]json.RawMessage](value) {
		gripes = append(gripes, issuesIn(item, depth+1)...)
	}
	issue := As[Object](value)
	if issue == nil {
		return gripes
	}
	g := gripe{path: stepsIn(issue.Text("instancePath")), text: cmp.Or(issue.Text("message"), issue.Text("msg")), details: union(issue, issue.Object("params"))}
	if !issue.Has("instancePath") && issue.List("path") == nil && issue.List("loc") == nil {
		return slices.Concat(issuesIn(issue["issues"], depth+1), issuesIn(issue["errors"], depth+1), issuesIn(issue["detail"], depth+1))
	}
	for _, step := range slices.Concat(issue.List("path"), issue.List("loc")) {
		g.path = append(g.path, cmp.Or(As[string](step), string(step)))
	}
	if branches := issue.List("unionErrors"); len(branches) > 0 {
		return issuesIn(branches[0], depth+1)
	}
	if branches := issue.List("errors"); len(branches) > 0 {
		gripes = issuesIn(branches[0], depth+1)
		for i := range gripes {
			gripes[i].path = slices.Concat(g.path, gripes[i].path)
		}
		return gripes
	}
	return []gripe{g}
}

const aNumber = ` ?(-?\d{1,15}(?:\.\d+)?)`

var (
	wantsType = regexp.MustCompile(`(?i)(?:expected:?|(?:must|should) be|of type|is not)(?: an?)?(?: valid| non-empty| positive)? ['"]?(string|number|int|boolean|array|list|object|dict|record)`)
	typeNames = map[string]string{"int": "integer", "list": "array", "dict": "object", "record": "object"}

	wantsOneOf = regexp.MustCompile(`(?i)(?:\bone of(?: the following\w*| these)?(?: \w+:)?|\b(?:valid|allowed|supported|available|accepted|possible)(?: \w+)?(?: are:?|:)|choose from|must be either)[:\s\[({-]*(.+)|` +
		`(?:expected|(?:must|should) be|use) (['"].+|[\w-]+(?:, [\w-]+)*,? or [\w-]+\.?$)`)
	firstOfList  = regexp.MustCompile(`^(?:` + inQuotes + `|[\w/+-]+(?:[.:][\w/+-]+)*)`)
	wantsPattern = regexp.MustCompile(`(?i)(?:match|pattern|regex)\w*:? (?:/(.+?)/[a-z]*(?:\s|$)|'(.+)'|"(.+)")|(\^\S+\$)`)
	wantsAffix   = regexp.MustCompile(`(?i)\b(start|begin|end|include|contain)s?(?: with)? (` + inQuotes + `)|\b(start|begin|end)s? with ([\w.:/#@-]*[\w:/#@-])`)
	wantsKind    = regexp.MustCompile(`(?i)\b(?:invalid|valid|format|must be an?|is not an?) ['"]?(?:iso )?([\w-]+)`)

	wantsRange = regexp.MustCompile(`(?i)between` + aNumber + ` and` + aNumber + `|exactly` + aNumber)
	wantsBound = regexp.MustCompile(`(?i)(\b(?:not|no|cannot)\b(?: \w+)? )?(?:(at least|minimum(?: of| is)?|>=|greater than or equal to)|(at most|maximum(?: of| is)?|<=|less than or equal to)|` +
		`((?:greater|more|longer) than|exceed|>)|((?:less|fewer|shorter) than|<))` + aNumber)
)

// wants returns what a gripe asks of a value, as keywords of a schema.
func (g gripe) wants() Object {
	wants := g.bounds()
	if match := wantsType.FindStringSubmatch(g.text + " expected " + g.details.Text("expected")); match != nil {
		name := strings.ToLower(match[1])
		wants["type"] = Encode(cmp.Or(typeNames[name], name))
	}
	if match := wantsKind.FindStringSubmatch(g.text); match != nil {
		wants["format"] = Encode(cmp.Or(g.details.Text("format"), g.details.Text("validation"), strings.ToLower(match[1])))
	}
	if match := wantsPattern.FindStringSubmatch(g.text + " pattern " + g.details.Text("pattern")); match != nil {
		match[2] = strings.ReplaceAll(match[2], `\\`, `\`) // as Python quotes it
		wants["pattern"] = Encode(strings.Join(match[1:], ""))
	}
	if match := wantsAffix.FindStringSubmatch(g.text); match != nil {
		affix := regexp.QuoteMeta(strings.Trim(match[2]+match[4], "'\"`"))
		wants["pattern"] = Encode("^" + affix + `\w+`)
		if strings.EqualFold(match[1]+match[3], "end") {
			wants["pattern"] = Encode(`\w+` + affix + "$")
		}
	}
	if match := wantsOneOf.FindStringSubmatch(g.text); match != nil && !wants.Has("type") && !strings.HasPrefix(match[1], "the allowed") {
		if first := strings.Trim(firstOfList.FindString(match[1]+match[2]), "'\"`"); first != "" {
			wants["const"] = Encode(filledIn(first))
		}
	}
	if options := slices.Concat(g.details.List("options"), g.details.List("values"), g.details.List("allowedValues")); len(options) > 0 {
		wants["const"] = options[0]
	}
	return wants
}

// bounds sets a bound for numbers, strings and arrays alike, since each type heeds only its own.
func (g gripe) bounds() Object {
	bounds := Object{}
	set := func(side, number string, step float64) {
		if n, err := strconv.ParseFloat(number, 64); err == nil {
			bounds[side+"imum"], bounds[side+"Length"], bounds[side+"Items"] = Encode(n+step), Encode(n+step), Encode(n+step)
		}
	}
	set("min", string(g.details["minimum"]), 0)
	set("max", string(g.details["maximum"]), 0)
	if match := wantsRange.FindStringSubmatch(g.text); match != nil {
		set("min", match[1]+match[3], 0)
		set("max", match[2]+match[3], 0)
	}
	for _, match := range wantsBound.FindAllStringSubmatch(g.text, 2) {
		negated, above, below, number := match[1] != "", match[4] != "", match[5] != "", match[6]
		switch {
		case match[2] != "", negated && below:
			set("min", number, 0)
		case match[3] != "", negated && above:
			set("max", number, 0)
		case above:
			set("min", number, 1)
		default:
			set("max", number, -1)
		}
	}
	return bounds
}
