package credential

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/sandboxscan/sandboxscan/internal/rules"
)

// A span is where a credential lies in a text.
type span struct{ start, end int }

func (s span) of(text string) string { return text[s.start:s.end] }

// groupOf returns the first group that took part in a match. The others have offsets of -1.
func groupOf(match []int) span {
	i := 2 + slices.IndexFunc(match[2:], func(offset int) bool { return offset >= 0 })
	return span{match[i], match[i+1]}
}

// groups returns [groupOf] each match in a text.
func groups(pattern *regexp.Regexp, text string) (spans []span) {
	for _, match := range pattern.FindAllStringSubmatchIndex(text, -1) {
		spans = append(spans, groupOf(match))
	}
	return spans
}

func shifted(spans []span, by int) []span {
	for i, s := range spans {
		spans[i] = span{s.start + by, s.end + by}
	}
	return spans
}

var (
	trimmedValue = regexp.MustCompile(`(?is)^\s*(?:(?:bearer|basic|token|bot|apikey) +)?(.*?)\s*$`)
	addressName  = regexp.MustCompile(`(?i)(?:UR[LI]|ENDPOINT|DSN|STRING|SERVER|AUTH)$`)
	afterHost    = regexp.MustCompile(`^\S+?://[^/?\s]*[/?](.*)`)
)

// byItsName returns the secret part of a value whose name is a credential's: all
// of it but a word such as "Bearer", or in a URL what follows the host.
func byItsName(name, value string) []span {
	switch {
	case !IsName(name) || isSetting(value) || isPath(value):
		return nil
	case !startsAsURL.MatchString(value):
		return groups(trimmedValue, value)
	case addressName.MatchString(name) && !strings.Contains(strings.ToUpper(name), "WEBHOOK"):
		return nil // [inText] finds a password or a token, if there is one
	}
	return groups(afterHost, value)
}

var (
	afterScheme = regexp.MustCompile(`\b(?:(?i:bearer) +([\w.~+/=-]+)|Basic +([\w+/=]{8,}))`)
	privateKey  = regexp.MustCompile(`(?s)(-----BEGIN [A-Z ]*PRIVATE KEY.*?(?:-----END [A-Z ]+-----|$))`)
)

// inText finds credentials by their look and their surroundings. Text that is
// one value, unlike a script, may have a credential with spaces in it.
func (f *Faker) inText(text string, oneValue bool) []span {
	spans := slices.Concat(inPairs(text, oneValue), inURLs(text), knownTokens(text))
	if !f.onlyMarked {
		spans = append(spans, randomRuns(text)...)
	}
	return slices.Concat(spans, groups(privateKey, text), groups(afterScheme, text))
}

var (
	pairName    = regexp.MustCompile(`([A-Za-z_][\w.-]*)(?:\\?["'])?[ \t]*[=:][ \t]*|--([A-Za-z][\w-]*)[ \t]+`)
	leadingFlag = regexp.MustCompile(`^(?:-{0,2}|--?[\w-]+=)$`)

	quotedValue = regexp.MustCompile(`^(?:"((?:\\.|[^"\\])*)"|\\"(.*?)\\"|'([^']*)')(?:$|[^\w])`)
	wholeValue  = regexp.MustCompile(`(?s)^(.*)`)
	queryValue  = regexp.MustCompile(`^([^&\s"']*)`)
	fieldValue  = regexp.MustCompile(`^([^;\n]*)`)
	wordValue   = regexp.MustCompile(`(?i)^((?:(?:bearer|basic|token) +)?\S*[^\s"']|)`)
)

// maxRereads is how many times over a text may be read, since pairs inside pairs
// would take quadratic time. Beyond that, all the rest is faked.
const maxRereads = 8

// inPairs finds the X in NAME=X, "Name: X" and --name X, if the name is a
// credential's. What stands around the name tells where the value ends.
func inPairs(text string, oneValue bool) (spans []span) {
	covered, examined := 0, 0
	for _, match := range pairName.FindAllStringSubmatchIndex(text, -1) {
		name := groupOf(match).of(text)
		before, rest := text[:match[0]], text[match[1]:]
		inAddress := text[match[1]-1] == ':' && (strings.HasSuffix(before, "/") || strings.HasSuffix(before, "@") || strings.HasPrefix(rest, "//"))
		isSwitch := match[4] >= 0 && isFlag(rest)
		if match[0] < covered || inAddress || isSwitch || !IsName(name) {
			continue
		}
		if examined > maxRereads*len(text) {
			return append(spans, span{match[1], len(text)})
		}
		extent := wordValue
		switch {
		case quotedValue.MatchString(rest):
			extent = quotedValue
		case oneValue && leadingFlag.MatchString(before):
			extent = wholeValue
		case strings.HasSuffix(before, "?") || strings.HasSuffix(before, "&"):
			extent = queryValue
		case strings.HasSuffix(strings.TrimRight(before, " "), ";"):
			extent = fieldValue
		}
		value := groupOf(extent.FindStringSubmatchIndex(rest))
		examined += value.end
		found := shifted(byItsName(name, value.of(rest)), match[1]+value.start)
		spans = append(spans, found...)
		if len(found) > 0 {
			covered = found[0].end
		}
	}
	return spans
}

var (
	urlToken    = regexp.MustCompile(`\bhttps?://([^/:@\s]{12,})@`)
	dsnPassword = regexp.MustCompile(`[\w.-]+:(\S+)@(?:tcp|unix)\(`)
)

func inURLs(text string) []span {
	spans := slices.Concat(groups(urlToken, text), groups(dsnPassword, text))
	offset := 0
	for part := range strings.SplitAfterSeq(text, "://") {
		if offset > 0 {
			spans = append(spans, shifted(passwordAfterScheme(part), offset)...)
		}
		offset += len(part)
	}
	return spans
}

var (
	urlQuery = regexp.MustCompile(`\?[\w.-]+=`)
	// People leave @ and / unescaped in a password, so it runs to the last @.
	urlPassword = regexp.MustCompile(`^[^/:\s\[]*:(\S+)@`)
	// A password may have a space, or what looks like a query, if it does not start like a port.
	oddPassword = regexp.MustCompile(`^[^/:\s\[]*:(\d*[^\d/?,;\s][^@]*)@`)
	// host:8080/@scope and host:8080/name@1.2 have no password.
	portThenPackage = regexp.MustCompile(`^[^/:]*:\d+/(?:[^@]*/)?(?:@|[^@/]*@v?\d+(?:\.\d+){0,2}(?:$|/))`)
)

func passwordAfterScheme(text string) []span {
	if portThenPackage.MatchString(text) {
		return nil
	}
	if found := groups(urlPassword, urlQuery.Split(text, 2)[0]); found != nil {
		return found
	}
	return groups(oddPassword, text)
}

var knownToken = sync.OnceValue(func() *regexp.Regexp {
	prefixes := []string{`sk-`, `[sr]k_(?:live|test)_`, `github_pat_`, `gh[ousr]_`, `xox[a-z]-`, `xapp-`}
	for _, token := range rules.TokenShapes() {
		if token.Prefix != "" {
			prefixes = append(prefixes, regexp.QuoteMeta(token.Prefix))
		}
	}
	return regexp.MustCompile(`\b((?:` + strings.Join(prefixes, "|") + `)[\w-]{8,})`)
})

// lowerCaseWords matches a name that only starts like a token, such as npm_config_cache.
var lowerCaseWords = regexp.MustCompile(`^[a-z]{1,11}(?:[_-][a-z]{1,11})+$`)

func knownTokens(text string) []span {
	return slices.DeleteFunc(groups(knownToken(), text), func(s span) bool { return lowerCaseWords.MatchString(s.of(text)) })
}
