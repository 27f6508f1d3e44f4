package report

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/sandboxscan/sandboxscan/internal/base/quote"
	"github.com/sandboxscan/sandboxscan/internal/base/table"
	"github.com/sandboxscan/sandboxscan/internal/scan"
)

func writeInstall(out *strings.Builder, t scan.Target) {
	card := targetCard{Target: t}
	fmt.Fprintf(out, "\n  %s\n", quote.Line(card.WhatWasInstalled()))
	for _, script := range card.Scripts() {
		fmt.Fprintf(out, "\n  Script %s\n", quote.Line(script.Name()))
		for _, field := range script.Fields() {
			writeField(out, strings.ToLower(field[0]), field[1])
		}
		if script.Run != nil && script.Reason != "" {
			failed := scan.Target{Server: new(scan.Server)} // so that the output is quoted from its first error on
			writeStream(out, failed, "stdout", script.Run.Stdout)
			writeStream(out, failed, "stderr", script.Run.Stderr)
		}
	}
	// Otherwise the headline or the server's run has it.
	if t.Run == nil && t.Verdict == scan.Findings && t.Reason != "" {
		fmt.Fprintf(out, "\n  Not fully examined: %s\n", quote.Line(t.Reason))
	}
}

func (t targetCard) WhatWasInstalled() string {
	text := "Fetched " + t.Install.Package.Name + " " + t.Install.Package.Version
	if t.Install.Stale {
		text += " earlier; the registry could not be asked for a newer one"
	}
	if len(t.Install.Scripts) == 0 {
		return text + ". No install script was found in it or its dependencies."
	}
	return text + ". With its dependencies it has " + table.Count(len(t.Install.Scripts), "install script") + "."
}

type scriptCard struct{ scan.Script }

func (t targetCard) Scripts() (cards []scriptCard) {
	for _, script := range t.Install.Scripts {
		cards = append(cards, scriptCard{script})
	}
	return cards
}

// Card lets a page show the script's run as it does a target's.
func (s scriptCard) Card() targetCard { return targetCard{Target: scan.Target{Run: s.Run}} }

// Fields returns names and texts.
func (s scriptCard) Fields() [][2]string {
	const few, longest = 5, 300
	result, hosts, effort := s.Reason, "", ""
	if s.Run != nil {
		result, effort = cmp.Or(result, "it "+s.Run.End.String()), strings.TrimSpace(fmt.Sprintf("%s Runs: %d.", s.Tried, s.Runs))
	}
	if len(s.Hosts) > 0 {
		hosts = table.Few(s.Hosts, few) + "; what it would really download was not seen"
	}
	fields := [][2]string{
		{"Command", quote.Shorten(s.Command, longest)}, {"Result", result}, {"Hosts", hosts}, {"Changed", table.Few(s.Changed, few)}, {"Effort", effort},
	}
	return slices.DeleteFunc(fields, func(field [2]string) bool { return field[1] == "" })
}
