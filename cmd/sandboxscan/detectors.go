package main

import (
	"fmt"
	"slices"

	"github.com/sandboxscan/sandboxscan"
	"github.com/sandboxscan/sandboxscan/detect"
	"github.com/sandboxscan/sandboxscan/internal/detection/external"
	"github.com/sandboxscan/sandboxscan/internal/research/baseline"
)

// allBaselines is the name for all the scanners of other authors.
const allBaselines = "baselines"

func benchDetectorNames() []string {
	names := append(detectorNames(), allBaselines)
	for _, d := range baseline.All() {
		names = append(names, d.Name)
	}
	return names
}

// chooseDetectors returns those named, or else the suite's defaults, and then the user's commands.
func chooseDetectors(names, commands []string, suite string, settings detect.Options) ([]sandboxscan.Detector, error) {
	var own, chosen []sandboxscan.Detector
	for _, spec := range commands {
		d, err := external.Parse(spec)
		if err != nil {
			return nil, fmt.Errorf("--detector-cmd %q: %w", spec, err)
		}
		own = append(own, d)
	}
	if len(names) == 0 {
		names = detectorNames()
		if suite == "field" { // a baseline is fetched on first use, as that suite's hosts are
			names = append(names, allBaselines)
		}
	}
	// A command may take a baseline's name, and then stands in for it.
	baselines := slices.DeleteFunc(baseline.All(), func(d sandboxscan.Detector) bool { return hasDetector(own, d.Name) })
	known := append(detect.All(settings), baselines...)
	for _, name := range names {
		if name != allBaselines && !hasDetector(known, name) && !hasDetector(own, name) {
			return nil, fmt.Errorf("unknown detector %q; choose from %s", name, commaList(benchDetectorNames()))
		}
		for _, d := range known {
			isMeant := d.Name == name || name == allBaselines && hasDetector(baselines, d.Name)
			if isMeant && !hasDetector(chosen, d.Name) {
				chosen = append(chosen, d)
			}
		}
	}
	return append(chosen, own...), nil
}

func hasDetector(all []sandboxscan.Detector, name string) bool {
	return slices.ContainsFunc(all, func(d sandboxscan.Detector) bool { return d.Name == name })
}
