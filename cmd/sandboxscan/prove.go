package main

import (
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/sandboxscan/sandboxscan/corpus"
	"github.com/sandboxscan/sandboxscan/internal/base/quote"
	"github.com/sandboxscan/sandboxscan/internal/base/table"
)

type proofs struct {
	SchemaVersion int            `json:"schema_version"`
	Proved        int            `json:"proved"`
	Unproved      []unprovedCase `json:"unproved"`
}

type unprovedCase struct {
	Name   string `json:"name"`
	Family string `json:"family"`
	Reason string `json:"reason"`
}

func newProveCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:     "prove",
		Short:   "Run the witness of each field case, and exit 1 if a label does not hold",
		Example: "  sandboxscan corpus prove --suite field --run ^slack-\n  sandboxscan corpus prove --corpus my-parts",
		Args:    needArgs(0, 0, "only flags"),
	}
	chosen := newCaseFlags(cmd.Flags())
	var options corpus.BuildOptions
	seedFlag(cmd.Flags(), &options.Seed)
	out := newOutput(cmd, formatText, formatJSON)
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		sources, err := chosen.sources()
		if err != nil {
			return err
		}
		result, progress := proofs{SchemaVersion: 1, Unproved: []unprovedCase{}}, progressOf("cases")
		err = corpus.Prove(cmd.Context(), sources, options, func(s corpus.Source, why error) {
			if why == nil {
				result.Proved++
			} else {
				result.Unproved = append(result.Unproved, unprovedCase{s.Name, s.Family, why.Error()})
			}
			progress(result.Proved+len(result.Unproved), len(sources))
		})
		if err != nil {
			return err
		}
		slices.SortFunc(result.Unproved, func(a, b unprovedCase) int { return strings.Compare(a.Name, b.Name) })
		err = out.write(result, result.writeText)
		if err == nil && len(result.Unproved) > 0 {
			return exitCode(1)
		}
		return err
	}
	return cmd
}

func (p proofs) writeText(w io.Writer) error {
	var text strings.Builder
	for _, c := range p.Unproved {
		fmt.Fprintf(&text, "%s/%s: %s\n", c.Family, c.Name, quote.Line(c.Reason))
	}
	fmt.Fprintf(&text, "Proved %d of %s.\n", p.Proved, table.Count(p.Proved+len(p.Unproved), "label"))
	_, err := io.WriteString(w, text.String())
	return err
}
