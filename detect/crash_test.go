package detect_test

import (
	"context"
	"reflect"
	"strings"
	"testing"

	"github.com/sandboxscan/sandboxscan"
	"github.com/sandboxscan/sandboxscan/detect"
	"github.com/sandboxscan/sandboxscan/internal/detection/twin"
)

func TestARunThatPanicsIsAnError(t *testing.T) {
	tool := sandboxscan.Tool{Run: func(context.Context, sandboxscan.World) (sandboxscan.Trace, error) { panic("out of range") }}
	detector, _ := detect.Named("twin", detect.Options{})
	if _, err := detector.Detect(t.Context(), tool, sandboxscan.World{}); err == nil || !strings.Contains(err.Error(), "out of range") {
		t.Errorf("got %v, want the panic", err)
	}
}

func TestASearchThatGivesUpIsInconclusive(t *testing.T) {
	world := withFile("fake-7Hq2xV9mLp4Zr8Tn")
	tool := sandboxscan.Tool{Run: func(_ context.Context, w sandboxscan.World) (sandboxscan.Trace, error) {
		if !reflect.DeepEqual(w.Files, world.Files) {
			return sandboxscan.Trace{}, twin.ErrTooMuchOutput
		}
		return sandboxscan.Trace{End: sandboxscan.Ending{Status: sandboxscan.Exited}, Stdout: []byte("hello")}, nil
	}}
	if seen := runTwin(t, detect.Normal, tool, world); seen.Inconclusive == "" || len(seen.Findings) > 0 {
		t.Errorf("got %+v", seen.Result)
	}
}
