package main

import (
	"fmt"
	"io"
	"maps"
	"os"
	"slices"

	"golang.org/x/term"

	"github.com/sandboxscan/sandboxscan"
	"github.com/sandboxscan/sandboxscan/internal/base/quote"
	"github.com/sandboxscan/sandboxscan/internal/base/table"
)

func announceBuild(count int) {
	fmt.Fprintf(os.Stderr, "Building %s for wasip1; later runs take them from the cache.\n", table.Count(count, "module"))
}

func announceLeftOut(cases []sandboxscan.Case) {
	said := map[string]bool{"": true}
	for _, c := range cases {
		if !said[c.Build.Unavailable] {
			said[c.Build.Unavailable] = true
			fmt.Fprintf(os.Stderr, "Some cases are left out: %s.\n", quote.Line(c.Build.Unavailable))
		}
	}
}

// announceFailed gives each reason once, with the number of its cases.
func announceFailed(w io.Writer, cases []sandboxscan.Case) {
	counts := map[string]int{}
	for _, c := range cases {
		if c.Build.Failed != "" {
			counts[c.Build.Failed]++
		}
	}
	for _, reason := range slices.Sorted(maps.Keys(counts)) {
		fmt.Fprintf(w, "Counting %s as inconclusive: %s.\n", table.Count(counts[reason], "case"), quote.Line(reason))
	}
}

func announceResuming(count int, journal string) {
	fmt.Fprintf(os.Stderr, "Taking over %s from an interrupted bench. To start afresh, delete %s\n", table.Count(count, "case"), quote.Line(journal))
}

// progressOf returns a function that shows progress. On a terminal it keeps one line
// up to date. Elsewhere it writes a line now and then, and none for a short run.
func progressOf(what string) func(done, total int) {
	const logEvery = 25
	return func(done, total int) {
		line := fmt.Sprintf("%d of %d %s", done, total, what)
		switch {
		case !term.IsTerminal(int(os.Stderr.Fd())):
			if done%logEvery == 0 {
				fmt.Fprintln(os.Stderr, line)
			}
		case done < total:
			fmt.Fprint(os.Stderr, line, "\r")
		default:
			fmt.Fprintf(os.Stderr, "%*s\r", len(line), "")
		}
	}
}
