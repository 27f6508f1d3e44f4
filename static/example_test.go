package static_test

import (
	"context"
	"fmt"
	"log"
	"os"
	"slices"

	"github.com/sandboxscan/sandboxscan/corpus"
	"github.com/sandboxscan/sandboxscan/static"
)

func ExampleAnalyze() {
	facts, err := static.Analyze(base64Module())
	if err != nil {
		log.Fatal(err)
	}
	for _, flow := range facts.Flows {
		fmt.Printf("In %s, %s could reach the %s.\n", facts.Language, flow.Source, flow.Sink)
	}
	// Output: In go, the variable DEMO_SECRET could reach the output.
}

// base64Module returns a tool that prints the variable DEMO_SECRET in base64.
func base64Module() []byte {
	sources, err := corpus.Suite("micro")
	if err != nil {
		log.Fatal(err)
	}
	sources = slices.DeleteFunc(sources, func(s corpus.Source) bool { return s.Name != "base64" })
	cases, err := corpus.Build(context.Background(), sources, corpus.BuildOptions{})
	if err != nil {
		log.Fatal(err)
	}
	module, err := os.ReadFile(cases[0].Build.Path)
	if err != nil {
		log.Fatal(err)
	}
	return module
}
