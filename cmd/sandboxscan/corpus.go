package main

import (
	"embed"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/sandboxscan/sandboxscan"
	"github.com/sandboxscan/sandboxscan/corpus"
	"github.com/sandboxscan/sandboxscan/internal/base/files"
	"github.com/sandboxscan/sandboxscan/internal/base/quote"
	"github.com/sandboxscan/sandboxscan/internal/base/table"
)

//go:embed _cases
var caseTemplates embed.FS

func newCorpusCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "corpus",
		Short: "List the cases, start a new one, prove their labels, or write them out",
		Example: `  sandboxscan corpus list --suite micro
  sandboxscan corpus new my-cases/octal.go
  sandboxscan corpus export built`,
		Args: needArgs(0, 0, "one of list, new, prove and export"),
		RunE: func(cmd *cobra.Command, _ []string) error { return cmd.Help() },
	}
	cmd.AddCommand(newListCommand(), newProveCommand(), newExportCommand(), &cobra.Command{
		Use:     "new PATH.go | new DIR/server.js | new DIR/server.py | new PATH.mechanism | new PATH.condition",
		Short:   "Write a working case to start from",
		Example: "  sandboxscan corpus new my-cases/octal.go\n  sandboxscan corpus new my-cases/weather/server.js",
		Args:    needArgs(1, 1, "the path of a .go, .mechanism or .condition file, a server.js or a server.py"),
		RunE:    func(_ *cobra.Command, args []string) error { return writeNewCase(args[0]) },
	})
	return cmd
}

type caseListing struct {
	SchemaVersion int          `json:"schema_version"`
	Cases         []listedCase `json:"cases"`
}

type listedCase struct {
	Name   string                  `json:"name"`
	Family string                  `json:"family"`
	Labels []sandboxscan.Behaviour `json:"labels"`
	Doc    string                  `json:"doc"`
}

func newListCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:     "list",
		Short:   "Show each case's name, family, labels and doc",
		Example: "  sandboxscan corpus list --run ^covert/",
		Args:    needArgs(0, 0, "only flags"),
	}
	chosen := newCaseFlags(cmd.Flags())
	out := newOutput(cmd, formatText, formatJSON)
	cmd.RunE = func(*cobra.Command, []string) error {
		sources, err := chosen.sources()
		if err != nil {
			return err
		}
		listing, rows := caseListing{1, []listedCase{}}, table.Table{Header: []string{"case", "family", "labels", "what it does"}}
		for _, s := range sources {
			if s.Unloadable != "" {
				fmt.Fprintf(os.Stderr, "Left out: %s.\n", quote.Line(s.Unloadable))
				continue
			}
			listing.Cases = append(listing.Cases, listedCase{s.Name, s.Family, s.Labels, s.Doc})
			if first, rest, _ := strings.Cut(s.Doc, " "); strings.EqualFold(first, s.Name) {
				s.Doc = rest
			}
			rows.Add(s.Name, s.Family, table.WordsOrNone(s.Labels), quote.Shorten(s.Doc, 70))
		}
		return out.write(listing, func(w io.Writer) error { return table.WriteText(w, rows) })
	}
	return cmd
}

func writeNewCase(path string) error {
	name := filepath.Base(path)
	if slices.Contains([]string{".go", ".mechanism", ".condition"}, filepath.Ext(name)) && !strings.HasSuffix(name, "_test.go") && !strings.HasPrefix(name, ".") {
		name = "template" + filepath.Ext(name)
	}
	template, err := caseTemplates.ReadFile("_cases/" + name)
	if err != nil {
		return fmt.Errorf("%s would not be read as a case, or has no template; give a path such as my-cases/octal.go, my-cases/weather/server.js, my-cases/weather/server.py or my-cases/reversed.mechanism", path)
	}
	if _, err := os.Lstat(path); !errors.Is(err, fs.ErrNotExist) {
		return fmt.Errorf("%s is in the way; choose another name", path)
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		return err
	}
	if err := files.Write(path, template); err != nil {
		return err
	}
	next := "bench --corpus " + filepath.Dir(path)
	if extension := filepath.Ext(path); extension == ".mechanism" || extension == ".condition" { // it makes cases in every host
		next = "corpus prove --corpus " + filepath.Dir(path) + " --run ^slack-"
	}
	fmt.Fprintf(os.Stderr, "Wrote %s. Edit it, then run: sandboxscan %s\n", quote.Line(path), quote.Line(next))
	return nil
}

func newExportCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:               "export DIR",
		Short:             "Write each case as FAMILY/NAME.wasm with a NAME.case, or as the folder of a server",
		Example:           "  sandboxscan corpus export built\n  sandboxscan bench --corpus built",
		Args:              needArgs(1, 1, "a folder"),
		ValidArgsFunction: completeFolders,
	}
	chosen := newCaseFlags(cmd.Flags())
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		sources, err := chosen.sources()
		if err != nil {
			return err
		}
		if err := os.MkdirAll(args[0], 0o777); err != nil {
			return err
		}
		cases, err := corpus.Build(cmd.Context(), sources, corpus.BuildOptions{Building: announceBuild})
		if err != nil {
			return err
		}
		announceLeftOut(cases)
		written := 0
		for i, c := range cases {
			if c.Build.Unavailable != "" {
				continue
			}
			if err := errors.Join(sources[i].Export(args[0], c), cmd.Context().Err()); err != nil {
				return err
			}
			written++
		}
		fmt.Fprintf(os.Stderr, "Wrote %s to %s.\n", table.Count(written, "case"), quote.Line(args[0]))
		return nil
	}
	return cmd
}
