package main

import (
	"bytes"
	"fmt"
	"io"
	"os"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/sandboxscan/sandboxscan/internal/base/files"
	"github.com/sandboxscan/sandboxscan/internal/base/quote"
)

const (
	formatText  = "text"
	formatJSON  = "json"
	formatSARIF = "sarif"
	formatHTML  = "html"
)

// An output is where a command's result goes, and in what format.
type output struct {
	format, path string
}

// newOutput adds --format and --output. The first format is the default.
func newOutput(cmd *cobra.Command, formats ...string) *output {
	o := &output{format: formats[0]}
	choiceFlag(cmd.Flags(), &o.format, "format", "format of the result", formats...)
	cmd.Flags().VarP(&checkedFlag{kind: "FILE", parse: o.setPath}, "output", "o", "write the result to a file, which appears only when whole")
	return o
}

// setPath refuses at once what would otherwise fail after a long run.
func (o *output) setPath(path string) error {
	if path == "-" {
		return nil
	}
	if info, err := os.Stat(path); err == nil && info.IsDir() {
		return fmt.Errorf("%s is a folder", path)
	}
	if _, err := os.Stat(filepath.Dir(path)); err != nil {
		return fmt.Errorf("there is no folder %s", filepath.Dir(path))
	}
	o.path = path
	return nil
}

// write writes result if the format is JSON, and otherwise what render makes.
func (o *output) write(result any, render func(io.Writer) error) error {
	if o.format == formatJSON {
		render = func(w io.Writer) error { return quote.WriteJSON(w, result) }
	}
	var content bytes.Buffer
	if err := render(&content); err != nil {
		return err
	}
	return o.writeBytes(content.Bytes())
}

func (o *output) writeBytes(content []byte) error {
	if o.path != "" {
		return files.Write(o.path, content)
	}
	_, err := os.Stdout.Write(content)
	return err
}

func refuseToOverwrite(output string, inputs []string) error {
	target, err := os.Stat(output)
	if err != nil {
		return nil
	}
	for _, input := range inputs {
		if info, err := os.Stat(input); err == nil && os.SameFile(info, target) {
			return fmt.Errorf("--output is %s itself, which is only read; name another file", input)
		}
	}
	return nil
}
