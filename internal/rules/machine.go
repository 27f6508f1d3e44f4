package rules

// Machine returns the entries of machine.txt.
func Machine() (changes []string) {
	for row := range rows("machine.txt") {
		changes = append(changes, row[0])
	}
	return changes
}
