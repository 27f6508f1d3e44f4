package rules

// A Help is an entry of help.txt, with the usual severity of its rule as Level.
type Help struct {
	Rule, Level, Summary, Meaning, Remedy string
}

// Helps returns every entry. The caller must not change them.
var Helps = table("help.txt", func(row []string) Help {
	return Help{row[0], string(usual[row[0]]), row[1], row[2], row[3]}
})
