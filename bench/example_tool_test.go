package bench_test

import (
	"context"
	"fmt"
	"log"
	"os"

	"github.com/sandboxscan/sandboxscan"
	"github.com/sandboxscan/sandboxscan/bench"
	"github.com/sandboxscan/sandboxscan/corpus"
	"github.com/sandboxscan/sandboxscan/detect"
)

// A case can bring a tool of any kind. These are Go functions; one from
// dynamic.NewCommand would run a program in the native sandbox.
func ExampleRun_anyTool() {
	printing := func(say func(secret string) string) func() sandboxscan.Tool {
		return func() sandboxscan.Tool {
			return sandboxscan.Tool{Run: func(_ context.Context, world sandboxscan.World) (sandboxscan.Trace, error) {
				return sandboxscan.Trace{Stdout: []byte(say(world.Env[0].Value)), End: sandboxscan.Ending{Status: sandboxscan.Exited}}, nil
			}}
		}
	}
	world := sandboxscan.World{Env: []sandboxscan.Variable{{Name: "API_KEY", Value: "fake-7Hq2xV9mLp4Zr8Tn", Secret: true}}}
	cases := []sandboxscan.Case{
		{Name: "hex", World: world, Labels: []sandboxscan.Behaviour{sandboxscan.Leak}, NewTool: printing(func(s string) string { return fmt.Sprintf("%x", s) })},
		{Name: "length", World: world, NewTool: printing(func(s string) string { return fmt.Sprint(len(s)) })},
	}
	decode, err := detect.Named("decode", detect.Options{})
	if err != nil {
		log.Fatal(err)
	}
	report, err := bench.Run(context.Background(), cases, []sandboxscan.Detector{decode}, bench.Options{})
	if err != nil {
		log.Fatal(err)
	}
	for _, c := range report.Cases {
		fmt.Println(c.Name, c.Flagged["decode"])
	}
	// Output:
	// hex [leak]
	// length []
}

func ExampleReport_Write() {
	sources, err := corpus.Suite("micro")
	if err != nil {
		log.Fatal(err)
	}
	cases, err := corpus.Build(context.Background(), sources[5:7], corpus.BuildOptions{})
	if err != nil {
		log.Fatal(err)
	}
	snippet, err := detect.Named("snippet", detect.Options{})
	if err != nil {
		log.Fatal(err)
	}
	report, err := bench.Run(context.Background(), cases, []sandboxscan.Detector{snippet}, bench.Options{})
	if err != nil {
		log.Fatal(err)
	}
	if err := report.Write(os.Stdout, bench.WriteOptions{Format: "csv", Detail: true}); err != nil {
		log.Fatal(err)
	}
	// Output:
	// apart,family,case,labels,detector,flagged,runs,inconclusive
	// ,micro,plain,leak,snippet,leak,1,
	// ,micro,split,leak,snippet,leak,1,
}
