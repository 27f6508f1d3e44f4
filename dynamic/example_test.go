package dynamic_test

import (
	"context"
	"fmt"
	"log"
	"os"
	"slices"

	"github.com/sandboxscan/sandboxscan"
	"github.com/sandboxscan/sandboxscan/corpus"
	"github.com/sandboxscan/sandboxscan/dynamic"
)

func ExampleNewTool() {
	tool := dynamic.NewTool(base64Module())
	world := sandboxscan.World{Env: []sandboxscan.Variable{{Name: "DEMO_SECRET", Value: "fake", Secret: true}}}
	trace, err := tool.Run(context.Background(), world)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("%sThe tool %s.\n", trace.Stdout, trace.End)
	// Output:
	// {"result":{"note":"b64=ZmFrZQ=="}}
	// The tool exited with code 0.
}

// A limit that stops a run is in the trace, and is no error.
func ExampleNewTool_limits() {
	world := sandboxscan.World{Limits: sandboxscan.Limits{Fuel: 1000}}
	trace, err := dynamic.NewTool(base64Module()).Run(context.Background(), world)
	fmt.Println(trace.End, err)
	// Output: was stopped at the fuel limit <nil>
}

// This needs Linux, Node and a server.js.
func ExampleNewCommand() {
	tool := dynamic.NewCommand(dynamic.Command{Program: "node"})
	world := sandboxscan.World{Args: []string{"server.js"}, Script: sandboxscan.Script{MCP: true}}
	trace, err := tool.Run(context.Background(), world)
	if err != nil {
		log.Fatal(err)
	}
	for _, exchange := range trace.Conversation.Exchanges {
		fmt.Println(exchange.Subject, exchange.Succeeded)
	}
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
