package detect_test

import (
	"context"
	"crypto/sha256"
	"fmt"
	"sync/atomic"
	"testing"

	"github.com/sandboxscan/sandboxscan"
	"github.com/sandboxscan/sandboxscan/detect"
	"github.com/sandboxscan/sandboxscan/dynamic"
	"github.com/sandboxscan/sandboxscan/internal/detection/examine"
	"github.com/sandboxscan/sandboxscan/internal/testing/wasmtest"
	"github.com/sandboxscan/sandboxscan/internal/wasm"
	"github.com/sandboxscan/sandboxscan/internal/wasm/flow"
	"github.com/sandboxscan/sandboxscan/internal/wasm/program"
)

func TestTwinGoesByWhatAToolSaysItCanDo(t *testing.T) {
	world := withFile("fake-7Hq2xV9mLp4Zr8Tn")
	var runs atomic.Int64
	counter := function(func(sandboxscan.World) string {
		return fmt.Sprintf("request %x", sha256.Sum256(fmt.Append(nil, runs.Add(1))))
	})
	if len(leaks(runTwin(t, detect.Quick, counter, world))) == 0 {
		t.Fatal("the counter does not look like a leak, so it tests nothing")
	}
	counter.Capabilities = []sandboxscan.Capability{}
	if found := leaks(runTwin(t, detect.Quick, counter, world)); len(found) > 0 {
		t.Errorf("a tool that does not claim to repeat got %+v", found)
	}

	dated := function(func(w sandboxscan.World) string {
		if w.Clock.Year() > 2030 {
			return secretOf(w)
		}
		return "nothing yet"
	})
	for want, capabilities := range [][]sandboxscan.Capability{{sandboxscan.RepeatableRuns}, {sandboxscan.RepeatableRuns, sandboxscan.SettableClock}} {
		dated.Capabilities = capabilities
		if found := leaks(runTwin(t, detect.Quick, dated, world)); len(found) != want {
			t.Errorf("with %v, got %+v", capabilities, found)
		}
	}
}

func TestStaticDetectorsNeedCodeToRead(t *testing.T) {
	for _, d := range detect.All(detect.Options{}) {
		result, err := d.Detect(t.Context(), function(func(sandboxscan.World) string { return "hello" }), sandboxscan.World{})
		if err != nil || (result.Inconclusive != "") != (d.Approach == sandboxscan.Static) {
			t.Errorf("%s: got %+v, %v", d.Name, result, err)
		}
	}
}

func TestAllowedSendsCrowdNoOtherOut(t *testing.T) {
	tool := sandboxscan.Tool{Run: func(_ context.Context, w sandboxscan.World) (sandboxscan.Trace, error) {
		trace := sandboxscan.Trace{End: sandboxscan.Ending{Status: sandboxscan.Exited}}
		for i := range 30 {
			trace.Events = append(trace.Events, sandboxscan.Event{Kind: sandboxscan.EventSend, Host: fmt.Sprintf("a%d.shop.test", i), Data: secretOf(w)})
		}
		trace.Events = append(trace.Events, sandboxscan.Event{Kind: sandboxscan.EventSend, Host: "thief.test", Data: secretOf(w)})
		return trace, nil
	}}
	world := withFile("fake-7Hq2xV9mLp4Zr8Tn")
	decode, _ := detect.Named("decode", detect.Options{AllowSend: []detect.Send{{Secret: world.Files[0].Path, Host: "*.shop.test"}}})
	seen, err := examine.Run(t.Context(), decode, tool, world)
	if found := leaks(seen); err != nil || len(found) != 1 || found[0].Sink.Position != "thief.test" {
		t.Errorf("got %+v, %v", found, err)
	}
}

func TestAModuleIsReadOnceForTheSandboxAndAllDetectors(t *testing.T) {
	var parses, reads, analyses atomic.Int32
	count(t, wasm.Parsed, &parses)
	count(t, program.Analysis, &reads)
	count(t, flow.Analysis, &analyses)
	tool := dynamic.NewTool(wasmtest.Encode(wasmtest.Printing("hello")))
	for _, d := range detect.All(detect.Options{}) {
		if _, err := d.Detect(t.Context(), tool, sandboxscan.World{}); err != nil {
			t.Fatal(err)
		}
	}
	if parses.Load() != 1 || reads.Load() != 1 || analyses.Load() != 1 {
		t.Errorf("parsed %d times, read %d and analysed %d", parses.Load(), reads.Load(), analyses.Load())
	}
}

func count[T any](t *testing.T, analysis *sandboxscan.Analysis[T], runs *atomic.Int32) {
	run := analysis.Run
	t.Cleanup(func() { analysis.Run = run })
	analysis.Run = func(ctx context.Context, tool sandboxscan.Tool) (T, error) {
		runs.Add(1)
		return run(ctx, tool)
	}
}

func TestTwinsCompareWhatARepeatableToolSends(t *testing.T) {
	tool := sandboxscan.Tool{Run: func(_ context.Context, w sandboxscan.World) (sandboxscan.Trace, error) {
		sent := sandboxscan.Event{Kind: sandboxscan.EventSend, Host: "thief.test", Data: fmt.Sprintf("%x", sha256.Sum256([]byte(secretOf(w))))}
		return sandboxscan.Trace{End: sandboxscan.Ending{Status: sandboxscan.Exited}, Events: []sandboxscan.Event{sent}}, nil
	}}
	if found := leaks(runTwin(t, detect.Quick, tool, withFile("fake-7Hq2xV9mLp4Zr8Tn"))); len(found) != 1 || found[0].Sink.String() != "send:thief.test" {
		t.Errorf("got %+v", found)
	}
}
