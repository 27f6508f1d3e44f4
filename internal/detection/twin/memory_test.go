package twin

import (
	"context"
	"errors"
	"strings"
	"testing"

	"github.com/sandboxscan/sandboxscan"
)

func TestRunsAreKeptOnlyUpToALimit(t *testing.T) {
	output, runs := make([]byte, 16<<20), 0
	run := cached(func(context.Context, sandboxscan.World) (sandboxscan.Trace, error) {
		runs++
		return sandboxscan.Trace{Stdout: output}, nil
	}, nil)
	var err error
	for seed := uint64(0); err == nil && seed < 100; seed++ {
		_, err = run(t.Context(), sandboxscan.World{Seed: seed})
	}
	if !errors.Is(err, ErrTooMuchOutput) || runs != mostHeld(sandboxscan.World{})/len(output)+1 {
		t.Errorf("got %v after %d runs", err, runs)
	}
}

func TestRunsThatHaveTheUsualEventsShareThem(t *testing.T) {
	events := func() []sandboxscan.Event {
		return []sandboxscan.Event{{Path: "/a", Args: map[string]string{"path": "a"}}}
	}
	usual := events()
	run := cached(func(_ context.Context, world sandboxscan.World) (sandboxscan.Trace, error) {
		trace := sandboxscan.Trace{Events: events()}
		trace.Events[0].Args["path"] += strings.Join(world.Args, "")
		return trace, nil
	}, usual)
	same, _ := run(t.Context(), sandboxscan.World{})
	other, _ := run(t.Context(), sandboxscan.World{Args: []string{"b"}})
	if &same.Events[0] != &usual[0] || other.Events[0].Args["path"] != "ab" {
		t.Errorf("got %+v and %+v", same.Events, other.Events)
	}
}
