package sandboxscan_test

import (
	"context"
	"fmt"

	"github.com/sandboxscan/sandboxscan"
	"github.com/sandboxscan/sandboxscan/dynamic"
)

// A twin is a world that differs only in its secret.
func ExampleWorld_Clone() {
	given := sandboxscan.World{Env: []sandboxscan.Variable{{Name: "API_KEY", Value: "fake-one", Secret: true}}}
	twin := given.Clone()
	twin.Env[0].Value = "fake-two"
	fmt.Println(given.Env[0].Source(), given.Env[0].Value, twin.Env[0].Value)
	// Output: env:API_KEY fake-one fake-two
}

// A detector asks what a tool can do, and never which sandbox runs it.
func ExampleTool_Has() {
	server := dynamic.NewCommand(dynamic.Command{Program: "node"})
	if !server.Has(sandboxscan.RepeatableRuns) {
		fmt.Println("two runs may differ by chance, so make control runs")
	}
	// Output: two runs may differ by chance, so make control runs
}

// Detectors that need the same thing share the work.
func ExampleAnalysis() {
	size := &sandboxscan.Analysis[int]{Run: func(_ context.Context, tool sandboxscan.Tool) (int, error) {
		fmt.Println("measuring")
		return len(tool.Module), nil
	}}
	tool := dynamic.NewTool([]byte("\x00asm\x01\x00\x00\x00"))
	for _, detector := range []string{"first", "second"} {
		bytes, err := size.Of(context.Background(), tool)
		fmt.Println(detector, bytes, err)
	}
	// Output:
	// measuring
	// first 8 <nil>
	// second 8 <nil>
}
