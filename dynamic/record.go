package dynamic

import (
	"bytes"
	"context"

	"github.com/sandboxscan/sandboxscan"
	"github.com/sandboxscan/sandboxscan/internal/meter"
	"github.com/sandboxscan/sandboxscan/internal/wasi"
)

// record plays the world's script to a program and keeps all that comes back, and which functions it entered.
func record(ctx context.Context, program *wasi.Program, world sandboxscan.World) (sandboxscan.Trace, meter.Functions, error) {
	// Empty rather than nil, so that a trace's JSON has no null.
	stdout, stderr := bytes.NewBuffer([]byte{}), bytes.NewBuffer([]byte{})
	events := []sandboxscan.Event{}
	outcome, err := program.Run(ctx, world, wasi.Streams{
		Stdin:   bytes.NewReader(world.Script.Stdin),
		Stdout:  stdout,
		Stderr:  stderr,
		Observe: func(event sandboxscan.Event) { events = append(events, event) },
	})
	if err != nil {
		return sandboxscan.Trace{}, nil, err
	}
	return sandboxscan.Trace{
		Stdout:   stdout.Bytes(),
		Stderr:   stderr.Bytes(),
		Events:   events,
		End:      outcome.End,
		Fuel:     outcome.Fuel,
		Coverage: outcome.Coverage,
		LookedUp: append([]string{}, outcome.LookedUp...),
		// A tool fetches its whole environment at once, and need not use its library to search it.
		Unobserved: []string{"environment-reads"},
	}, outcome.Entered, nil
}
