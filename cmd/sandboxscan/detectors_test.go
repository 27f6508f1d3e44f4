package main

import (
	"slices"
	"testing"

	"github.com/sandboxscan/sandboxscan"
	"github.com/sandboxscan/sandboxscan/detect"
)

func TestBaselinesRunWhenNamedAndOnTheFieldSuite(t *testing.T) {
	ours, others := detectorNames(), benchDetectorNames()[len(detectorNames())+1:]
	for _, c := range []struct {
		suite                 string
		names, commands, want []string
	}{
		{suite: "native", want: ours},
		{suite: "field", want: slices.Concat(ours, others)},
		{suite: "field", names: []string{"bandit", "twin"}, want: []string{"bandit", "twin"}},
		{suite: "full", names: []string{"twin", "baselines", "bandit"}, want: append([]string{"twin"}, others...)},
		{suite: "full", names: []string{"bandit"}, commands: []string{"bandit=mine"}, want: []string{"bandit"}},
	} {
		chosen, err := chooseDetectors(c.names, c.commands, c.suite, detect.Options{})
		if err != nil || !slices.EqualFunc(chosen, c.want, func(d sandboxscan.Detector, name string) bool { return d.Name == name }) {
			t.Errorf("%+v gives %v, %v", c, chosen, err)
		}
	}
}
