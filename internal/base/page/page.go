// Package page writes a report as one HTML file that loads nothing and runs
// nothing. It has the frame, the stylesheet and the parts that reports share.
package page

import (
	"bytes"
	"crypto/sha256"
	_ "embed"
	"encoding/base64"
	"fmt"
	"html/template"
	"io"
	"strings"

	"github.com/sandboxscan/sandboxscan/internal/base/quote"
	"github.com/sandboxscan/sandboxscan/internal/base/table"
)

var (
	//go:embed page.html
	shared string
	//go:embed page.css
	stylesheet string
)

// Write writes a page from a source that defines the templates "title" and
// "body". They may call "finding", "flow" and "table", and must pass any text
// that is not ours through line, lines or list.
func Write(w io.Writer, source string, data any) error {
	t, err := template.New("page").Funcs(template.FuncMap{
		"policy":     policy,
		"stylesheet": func() template.CSS { return template.CSS(stylesheet) },
		"line":       func(value any) string { return quote.Line(fmt.Sprint(value)) },
		"lines":      lines,
		"list":       func(items []string) string { return quote.Line(strings.Join(items, ", ")) },
		"count":      table.Count,
		"sides":      sides,
		"layOut":     layOut,
	}).Parse(shared + source)
	if err != nil {
		return err
	}
	var whole bytes.Buffer
	if err := t.ExecuteTemplate(&whole, "frame", data); err != nil {
		return err
	}
	_, err = whole.WriteTo(w)
	return err
}

// policy allows our stylesheet and nothing else, in case escaping ever fails.
func policy() string {
	sum := sha256.Sum256([]byte(stylesheet))
	return "default-src 'none'; style-src 'sha256-" + base64.StdEncoding.EncodeToString(sum[:]) + "'; base-uri 'none'; form-action 'none'"
}

// lines is [quote.Line] for text that keeps its line breaks.
func lines(text string) string {
	var escaped []string
	for line := range strings.SplitSeq(strings.TrimSuffix(text, "\n"), "\n") {
		escaped = append(escaped, quote.Line(line))
	}
	return strings.Join(escaped, "\n")
}
