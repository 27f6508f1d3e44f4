package rules

import (
	"embed"
	"iter"
	"strings"
)

//go:embed *.txt
var lists embed.FS

func read(file string) []byte {
	content, err := lists.ReadFile(file)
	if err != nil {
		panic(err)
	}
	return content
}

// rows yields the columns of each line that is not blank or a comment.
// Columns are set apart by " | ".
func rows(file string) iter.Seq[[]string] {
	return func(yield func([]string) bool) {
		for line := range strings.Lines(string(read(file))) {
			if line = strings.TrimSpace(line); line == "" || line[0] == '#' {
				continue
			}
			columns := strings.Split(line, " | ")
			for i := range columns {
				columns[i] = strings.TrimSpace(columns[i])
			}
			if !yield(columns) {
				return
			}
		}
	}
}

// wordsByKind reads a file whose rows are a kind, and words of that kind.
func wordsByKind(name string) map[string][]string {
	byKind := map[string][]string{}
	for row := range rows(name) {
		byKind[row[0]] = append(byKind[row[0]], strings.Fields(row[1])...)
	}
	return byKind
}
