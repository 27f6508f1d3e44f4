package detect_test

import (
	"context"
	"strings"
	"testing"

	"github.com/sandboxscan/sandboxscan"
	"github.com/sandboxscan/sandboxscan/detect"
)

func TestARunThatPanicsIsAnError(t *testing.T) {
	tool := sandboxscan.Tool{Run: func(context.Context, sandboxscan.World) (sandboxscan.Trace, error) { panic("out of range") }}
	detector, _ := detect.Named("twin", detect.Options{})
	if _, err := detector.Detect(t.Context(), tool, sandboxscan.World{}); err == nil || !strings.Contains(err.Error(), "out of range") {
		t.Errorf("got %v, want the panic", err)
	}
}
