package detect_test

import (
	"context"
	"crypto/sha256"
	"fmt"
	"log"

	"github.com/sandboxscan/sandboxscan"
	"github.com/sandboxscan/sandboxscan/detect"
)

func ExampleAll() {
	for _, detector := range detect.All(detect.Options{}) {
		fmt.Println(detector.Approach, detector.Name)
	}
	// Output:
	// static static-literal
	// static static-signature
	// static static-flow
	// dynamic snippet
	// dynamic snippet-v2
	// dynamic decode
	// dynamic twin
	// dynamic hybrid
}

// Twin runs see a secret through a hash, which no decoder can undo. The tool is a
// Go function here; dynamic.NewTool and dynamic.NewCommand make real ones.
func ExampleNamed() {
	tool := sandboxscan.Tool{Run: func(_ context.Context, world sandboxscan.World) (sandboxscan.Trace, error) {
		trace := sandboxscan.Trace{End: sandboxscan.Ending{Status: sandboxscan.Exited}}
		for _, v := range world.Env {
			trace.Stdout = fmt.Appendf(trace.Stdout, "session %x\n", sha256.Sum256([]byte(v.Value)))
		}
		return trace, nil
	}}
	world := sandboxscan.World{Env: []sandboxscan.Variable{{Name: "API_KEY", Value: "fake-7Hq2xV9mLp4Zr8Tn", Secret: true}}}
	for _, name := range []string{"decode", "twin"} {
		detector, err := detect.Named(name, detect.Options{Effort: detect.Quick})
		if err != nil {
			log.Fatal(err)
		}
		result, err := detector.Detect(context.Background(), tool, world)
		if err != nil {
			log.Fatal(err)
		}
		for _, f := range result.Findings {
			fmt.Println(name, "found", f.Rule, "from", f.Source, "to", f.Sink)
		}
	}
	// Output: twin found secret-leak from env:API_KEY to stdout:line 1
}
