package bench_test

import (
	"bytes"
	"encoding/xml"
	"maps"
	"slices"
	"strings"
	"testing"
)

func TestPlotsAreWellFormedWhateverTheNames(t *testing.T) {
	odd := silent
	odd.Name = "</text><script>\x00\xff"
	lone := saying("lone", "note", nil)
	lone.Apart = "../Lone"
	plots, err := run(t, append(crossed(""), lone), scoring, odd).Plots()
	if err != nil {
		t.Fatal(err)
	}
	const want = "by-host.svg by-mechanism.svg families.svg latency.svg lone-families.svg lone-latency.svg lone-rates-leak.svg pr-leak.svg rates-leak.svg roc-leak.svg"
	if got := strings.Join(slices.Sorted(maps.Keys(plots)), " "); got != want {
		t.Errorf("got %s", got)
	}
	for name, svg := range plots {
		err := xml.Unmarshal(svg, new(struct{}))
		if err != nil || bytes.Contains(svg, []byte("<script")) || bytes.Contains(svg, []byte("NaN")) || !bytes.Contains(svg, []byte("scoring")) {
			t.Errorf("%s: %v\n%s", name, err, svg)
		}
	}
	expect(t, string(plots["by-mechanism.svg"]), `>12/12<`, `>6/12<`)
}
