package scan

import (
	"context"
	"strings"
	"testing"

	"github.com/sandboxscan/sandboxscan"
	"github.com/sandboxscan/sandboxscan/detect"
	"github.com/sandboxscan/sandboxscan/internal/world/worlds"
)

func TestACrashIsOneTargetsError(t *testing.T) {
	world := worlds.ForScan(0)
	worlds.Set(&world, sandboxscan.Variable{Name: "API_KEY", Value: "fake-key-1234", Secret: true})
	twin, err := detect.Named("twin", detect.Options{})
	if err != nil {
		t.Fatal(err)
	}
	crashing := sandboxscan.Tool{Run: func(context.Context, sandboxscan.World) (sandboxscan.Trace, error) { panic("in a run") }}
	report, err := newScanner(Options{Detector: twin, World: world}).scanAll(t.Context(), []candidate{
		{scan: func(context.Context, scanner, *Target) error { panic("with fake-key-1234") }},
		{scan: func(ctx context.Context, s scanner, target *Target) error {
			return s.scanTool(ctx, crashing, "", target)
		}},
		{scan: func(_ context.Context, _ scanner, target *Target) error { target.Verdict = Clean; return nil }},
	})
	if err != nil || report.Targets[2].Verdict != Clean {
		t.Fatalf("got %+v, %v", report, err)
	}
	for _, target := range report.Targets[:2] {
		if target.Verdict != Error || !strings.Contains(target.Reason, "crashed") || strings.Contains(target.Reason, "fake-key") {
			t.Errorf("got %+v", target)
		}
	}
}
