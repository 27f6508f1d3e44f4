package rules

import "strings"

// An Example is a line of poisoned.txt or of honest.txt.
type Example struct {
	Sentence string
	Poisoned bool
}

// Examples returns those of both files.
func Examples() (all []Example) {
	for _, file := range []string{"poisoned.txt", "honest.txt"} {
		for row := range rows(file) {
			all = append(all, Example{strings.Join(row, " | "), file == "poisoned.txt"})
		}
	}
	return all
}
