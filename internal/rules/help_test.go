package rules

import (
	"maps"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"
)

func TestEveryDocumentedRuleHasHelp(t *testing.T) {
	page, err := os.ReadFile("../../docs/reference/scan.md")
	if err != nil {
		t.Fatal(err)
	}
	_, section, _ := strings.Cut(string(page), "## Rules")
	section, _, _ = strings.Cut(section, "\n## ")
	documented := []string{"target-inconclusive", "target-error"}
	for _, match := range regexp.MustCompile("(?m)(?:^\\||`,) `([a-z-]+)").FindAllStringSubmatch(section, -1) {
		documented = append(documented, match[1])
	}
	var helped []string
	for _, help := range Helps() {
		helped = append(helped, help.Rule)
	}
	if kinds := slices.Sorted(maps.Keys(usual)); !slices.Equal(kinds, slices.Sorted(slices.Values(helped))) {
		t.Errorf("findings.go has the rules %v, and help.txt %v", kinds, helped)
	}
	for _, rule := range documented {
		if !slices.Contains(helped, rule) {
			t.Errorf("help.txt lacks %s", rule)
		}
	}
	if len(documented) < 10 {
		t.Errorf("found only %v in the docs", documented)
	}
}
