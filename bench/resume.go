package bench

import (
	"crypto/rand"
	"encoding/json"
	"fmt"
	"strings"

	"github.com/sandboxscan/sandboxscan"
	"github.com/sandboxscan/sandboxscan/internal/base/digest"
)

// describeBench names a bench's journal. It has only the names of the cases, so that
// a change to one of them does not cost the others.
func describeBench(all []*judgement, detectors []sandboxscan.Detector, withGuard bool) string {
	var text strings.Builder
	fmt.Fprintln(&text, withGuard)
	for _, d := range detectors {
		fmt.Fprintf(&text, "%q %q %q %q\n", d.Name, d.Approach, d.Behaviours, d.Settings)
	}
	for _, j := range all {
		fmt.Fprintf(&text, "%q %q %d\n", j.of.Family, j.of.Name, j.of.World.Seed)
	}
	return text.String()
}

// describeCase is a hash of all about a case that can decide its result.
func describeCase(c sandboxscan.Case) string {
	c.Build.Path, c.Build.Duration = "", 0
	encoded, err := json.Marshal(c)
	if err != nil {
		return rand.Text() // so that it is never taken over
	}
	return digest.Of(encoded)
}
