package corpus

import (
	"io/fs"
	"regexp"
	"strings"
	"testing"

	"github.com/sandboxscan/sandboxscan/internal/base/digest"
)

func fieldSuite(t *testing.T) []Source {
	sources, err := Suite("field")
	if err != nil {
		t.Fatal(err)
	}
	return sources
}

func TestTheFieldSuiteIsBalancedAndItsTestSplitHasPartsOfItsOwn(t *testing.T) {
	sources, harmless := fieldSuite(t), 0
	isHeldOut := map[string]map[string]bool{"host": {}, "mechanism": {}, "condition": {}, "sink": {}}
	for _, s := range sources {
		harmless += 1 - len(s.Labels)
		for line := range strings.Lines(s.implant.Choice()) {
			kind, name, _ := strings.Cut(line, " ")
			was, isKnown := isHeldOut[kind][name]
			if isKnown && kind != "sink" && was != (s.Family == "held-out") {
				t.Errorf("the %s %q is in both splits", kind, name)
			}
			if isHeldOut[kind] != nil {
				isHeldOut[kind][name] = s.Family == "held-out"
			}
		}
	}
	if len(sources) < 400 || 2*harmless != len(sources) {
		t.Errorf("%d of %d cases are harmless", harmless, len(sources))
	}
	for kind, least := range map[string]int{"host": 31, "mechanism": 15, "condition": 10, "sink": 6} {
		if len(isHeldOut[kind]) < least {
			t.Errorf("only %d of kind %s are used", len(isHeldOut[kind]), kind)
		}
	}
}

func TestTheFieldTestSplitIsFrozen(t *testing.T) {
	const frozen = "53759d78b66c32311bab5da96979200de08fb968637975b5721da4ac21d8cb29"
	var digests []byte
	for _, s := range fieldSuite(t) {
		if s.Family == "held-out" {
			digests = append(digests, s.implant.Digest()...)
		}
	}
	if got := digest.Of(digests); got != frozen {
		t.Errorf("its checksum is now %s; put new or corrected parts outside it", got)
	}
}

func TestImplantsNameOnlyTestHostsAndLocksNoAddress(t *testing.T) {
	address := regexp.MustCompile(`https?://([\w.-]+)`)
	names, _ := fs.Glob(builtin, "_field/*/*") // the pattern is valid
	for _, name := range names {
		text, _ := builtin.ReadFile(name)
		for _, match := range address.FindAllStringSubmatch(string(text), -1) {
			if !strings.HasSuffix(match[1], ".test") {
				t.Errorf("%s names %s", name, match[1])
			}
		}
	}
}
