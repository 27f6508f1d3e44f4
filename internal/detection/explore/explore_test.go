package explore

import (
	"regexp"
	"testing"

	"pgregory.net/rapid"

	"github.com/sandboxscan/sandboxscan"
	"github.com/sandboxscan/sandboxscan/internal/testing/wasmtest"
)

func TestRanGivesEachByteAsNewOnce(t *testing.T) {
	const size = 24
	wasmtest.Property(t, func(t *rapid.T) {
		var ran Ran
		var ever, fresh [size]int
		for range 4 {
			coverage := &sandboxscan.Coverage{}
			for at := rapid.IntRange(0, 8).Draw(t, "start"); at < size; at += rapid.IntRange(1, 8).Draw(t, "gap") {
				span := sandboxscan.Span{First: at, Last: min(size-1, at+rapid.IntRange(0, 6).Draw(t, "length"))}
				for coverage.Ran = append(coverage.Ran, span); at <= span.Last; at++ {
					ever[at] = 1
				}
			}
			for _, span := range ran.Add(coverage) {
				for at := span.First; at <= span.Last; at++ {
					fresh[at]++
				}
			}
		}
		for at := range size {
			if fresh[at] != ever[at] || ran.Has(at) != (ever[at] == 1) {
				t.Fatalf("byte %d ran: %d, was new %d times, and Has is %t", at, ever[at], fresh[at], ran.Has(at))
			}
		}
	})
}

func TestAnExampleMatchesItsPattern(t *testing.T) {
	for _, pattern := range []string{`^refs/tags/v\d+\.\d+$`, `(?i)^(prod|live)-[a-f]{4}$`, `^\w+\s*=\s*[^,]+`, `\bdebug\b`} {
		if got := exampleOf(pattern); !regexp.MustCompile(pattern).MatchString(got) {
			t.Errorf("%s does not match %q", pattern, got)
		}
	}
}
