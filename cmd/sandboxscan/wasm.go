package main

import (
	"errors"
	"fmt"
	"os"
	"time"

	"github.com/spf13/cobra"

	"github.com/sandboxscan/sandboxscan"
	"github.com/sandboxscan/sandboxscan/dynamic"
	"github.com/sandboxscan/sandboxscan/internal/base/quote"
	"github.com/sandboxscan/sandboxscan/internal/detection/snippet"
	"github.com/sandboxscan/sandboxscan/internal/research/paper"
	"github.com/sandboxscan/sandboxscan/internal/wasm"
)

// addPaperCommandLine makes the root command the paper's own: sandboxscan --wasm X.wasm.
func addPaperCommandLine(root *cobra.Command, method snippet.Method) {
	flags := root.Flags()
	path := flags.String("wasm", "", "the module `FILE` to run as the paper does")
	world := newWorldFlags(flags)
	maxOutput := 512000
	countFlag(flags, &maxOutput, "max-output-size", "bytes of each stream that the JSON quotes", 0)
	out := newOutput(root, formatJSON)

	root.RunE = func(cmd *cobra.Command, _ []string) (err error) {
		if flags.NFlag() == 0 {
			return cmd.Help()
		}
		if *path == "" {
			return errors.New("give a command, or a module with --wasm FILE; see sandboxscan --help")
		}
		run := paper.Run{DataDir: world.dataDir}
		run.World, err = world.applyTo(sandboxscan.World{})
		if err != nil {
			return err
		}
		module, err := wasm.ReadFile(*path)
		if err != nil {
			return fmt.Errorf("%s: %w", *path, err)
		}
		start := time.Now()
		run.Trace, err = dynamic.NewTool(module).Run(cmd.Context(), run.World)
		if err != nil {
			return fmt.Errorf("%s: %w", *path, err)
		}
		run.Duration = time.Since(start)
		if run.Trace.End.Status != sandboxscan.Exited {
			fmt.Fprintf(os.Stderr, "sandboxscan: the tool %s, so its output may be incomplete\n", quote.Line(run.Trace.End.String()))
		}
		return out.write(paper.Describe(method, run, maxOutput), nil)
	}
}
