package scan

import (
	"context"
	"encoding/json"
	"maps"
	"os"
	"slices"
	"testing"
	"time"

	"github.com/sandboxscan/sandboxscan"
	"github.com/sandboxscan/sandboxscan/detect"
	"github.com/sandboxscan/sandboxscan/internal/detection/rehearsal"
	"github.com/sandboxscan/sandboxscan/internal/world/worlds"
)

const published = "testdata/published.json"

// BenchmarkPublishedServers gives the cost of a default scan of each server, in plain conversations with it. It fetches them with npm.
func BenchmarkPublishedServers(b *testing.B) {
	var config struct{ MCPServers map[string]json.RawMessage }
	content, _ := os.ReadFile(published)
	if err := json.Unmarshal(content, &config); err != nil {
		b.Fatal(err)
	}
	var ratios []float64
	for _, name := range slices.Sorted(maps.Keys(config.MCPServers)) {
		b.Run(name, func(b *testing.B) {
			options := Options{World: worlds.ForScan(0), FailOn: sandboxscan.Warning, Jobs: 1, Fetch: true, Entry: name}
			options.Replay = func(string, sandboxscan.Finding) string { return "" }
			plain := plainConversation(b, options)
			var target Target
			for b.Loop() {
				report, err := Request{Targets: []string{published}, DetectorName: "hybrid", Options: options}.Run(b.Context())
				if err != nil {
					b.Fatal(err)
				}
				target = report.Targets[0]
			}
			if target.Server == nil {
				b.Fatal(target.Reason)
			}
			ratio := b.Elapsed().Seconds() / float64(b.N) / plain.Seconds()
			ratios = append(ratios, ratio)
			b.ReportMetric(plain.Seconds(), "s-plain")
			b.ReportMetric(ratio, "scan/plain")
			b.Logf("%s; %d of %d tools work", target.Verdict, target.Server.ToolsExercised, target.Server.Tools)
		})
	}
	slices.Sort(ratios)
	if n := len(ratios); n > 0 {
		b.Logf("the median of %d is %.1f plain conversations", n, (ratios[(n-1)/2]+ratios[n/2])/2)
	}
}

// plainConversation returns the median time to start a server with no probe, list, call each tool once with replies that fit, and end it.
func plainConversation(b *testing.B, options Options) time.Duration {
	times := make([]time.Duration, 3)
	options.Detector = detect.All(detect.Options{})[0]
	options.Detector.Detect = func(ctx context.Context, tool sandboxscan.Tool, world sandboxscan.World) (sandboxscan.Result, error) {
		learned, err := rehearsal.Run(ctx, tool, world)
		world = worlds.WithTypicalSteps(learned.World)
		world.Probe = sandboxscan.NoProbe
		for i := 0; i < len(times) && err == nil; i++ {
			start := time.Now()
			_, err = tool.Run(ctx, world)
			times[i] = time.Since(start)
		}
		return sandboxscan.Result{}, err
	}
	_, err := Paths(b.Context(), []string{published}, options)
	slices.Sort(times)
	if err != nil || times[0] == 0 {
		b.Fatal("no plain conversation was had: ", err)
	}
	return times[1]
}
