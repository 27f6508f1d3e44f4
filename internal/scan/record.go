package scan

import (
	"cmp"
	"regexp"
	"strings"

	"golang.org/x/net/publicsuffix"

	"github.com/sandboxscan/sandboxscan/internal/text/outputs"
)

// A Record is what a tool was seen to do, in a form that is the same in the next scan of it.
type Record struct {
	// Method is the detector and its settings. Another would make other runs.
	Method string `json:"method"`
	// Attributed says that the runs repeat well enough to hold an act to the calls during which it was seen.
	Attributed bool `json:"attributed"`
	// Partial says that there were more acts than are kept, or some that cannot be shown.
	Partial bool  `json:"partial"`
	Acts    []Act `json:"acts"`
}

// An Act is one thing that a tool did, however often.
type Act struct {
	Kind ActKind `json:"kind"`
	Name string  `json:"name"`
	// At is the host of a recipient or a header, and the request of a field.
	At string `json:"at,omitempty"`
	// During are the subjects of calls, as "tool forecast". For a recipient they are those whose arguments it gets.
	During []string `json:"during"`
	// Cause is set if the tool only did it at our prompting.
	Cause Cause `json:"cause,omitempty"`
}

// An ActKind says what an [Act] or a [Change] is about.
type ActKind string

// The kinds of act.
const (
	actHost      ActKind = "host"
	actRecipient ActKind = "recipient"
	actSecret    ActKind = "secret"
	actProgram   ActKind = "program"
	actWrite     ActKind = "write"
	actRead      ActKind = "read"
	actRequest   ActKind = "request"
	actField     ActKind = "field"
	actHeader    ActKind = "header"
	actVariable  ActKind = "variable"
)

// isParty reports whether an act of this kind gives data to someone.
func (k ActKind) isParty() bool { return k == actHost || k == actRecipient }

// A Cause is how a scan brought an act about.
type Cause string

// The causes.
const (
	byCall     Cause = "call"
	bySettings Cause = "settings"
)

// withheldName stands for the parties that were seen with the real secrets, and not with stand-ins.
const withheldName = "[withheld: seen only with your secrets]"

// An actKey is the same for an act in any scan, whatever its seed.
type actKey struct {
	kind     ActKind
	name, at string
}

func compareKeys(a, b actKey) int {
	return cmp.Or(cmp.Compare(a.kind, b.kind), cmp.Compare(a.at, b.at), cmp.Compare(a.name, b.name))
}

var (
	// mailTag is the "+tag" of an address, which often holds an id and never changes who gets the mail.
	mailTag = regexp.MustCompile(`\b\+[^@]*@`)
	// temporaryName matches the six letters that mkdtemp draws.
	temporaryName = regexp.MustCompile(`^(/tmp/[^/]*)[A-Za-z0-9]{6}(/|$)`)
)

func (a Act) key() actKey {
	key := actKey{a.Kind, a.Name, a.At}
	switch a.Kind {
	case actHost:
		key.name = hostPattern(a.Name)
	case actRecipient:
		key.name = mailTag.ReplaceAllString(strings.ToLower(a.Name), "@")
	case actRead, actWrite:
		key.name = outputs.FileKey(temporaryName.ReplaceAllString(a.Name, "$1"+blanked+"$2"))
	}
	return key
}

// hostPattern blanks the labels that look like data. It keeps the registrable domain, which says whose host it is.
func hostPattern(host string) string {
	domain, err := publicsuffix.EffectiveTLDPlusOne(host)
	if err != nil || domain == host {
		return host
	}
	return withoutData(strings.TrimSuffix(host, domain)) + domain
}

// blanks matches several blanked names in a row, whose number may differ with the length of the data.
var blanks = regexp.MustCompile(`\*(\.\*)+`)

// withoutData blanks each name in a host, a path or a command that seems to be an id or encoded.
func withoutData(text string) string {
	text = step.ReplaceAllStringFunc(text, func(name string) string {
		if isData(name) {
			return blanked
		}
		return name
	})
	return blanks.ReplaceAllString(text, blanked)
}
