package rules

import (
	"embed"
	"strings"
	"sync"
)

//go:embed *.txt
var lists embed.FS

// must is for what can fail only if a file here is malformed, which a test would show.
func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// rows returns the columns of each line that is not blank or a comment.
// Columns are set apart by " | ".
func rows(file string) (all [][]string) {
	for line := range strings.Lines(string(must(lists.ReadFile(file)))) {
		line = strings.TrimSpace(line)
		if line == "" || line[0] == '#' {
			continue
		}
		columns := strings.Split(line, " | ")
		for i := range columns {
			columns[i] = strings.TrimSpace(columns[i])
		}
		all = append(all, columns)
	}
	return all
}

// table returns a function that gives an entry for each row of a file. The file is
// parsed when first needed, and all callers share the entries.
func table[T any](file string, entry func(row []string) T) func() []T {
	return sync.OnceValue(func() (all []T) {
		for _, row := range rows(file) {
			all = append(all, entry(row))
		}
		return all
	})
}

// wholeLine is the entry of a table that has no columns.
func wholeLine(row []string) string { return strings.Join(row, " | ") }

// wordsByKind is like table, for a file whose rows are a kind and words of that kind.
func wordsByKind(file string) func() map[string][]string {
	return sync.OnceValue(func() map[string][]string {
		byKind := map[string][]string{}
		for _, row := range rows(file) {
			byKind[row[0]] = append(byKind[row[0]], strings.Fields(row[1])...)
		}
		return byKind
	})
}
