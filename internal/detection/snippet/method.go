// Package snippet is the method of the MCP-SandboxScan paper: take snippets of the
// data supplied to a tool, and look for them in what it prints. docs/reference/paper.md states
// the rules. They are the paper's, weaknesses included, so do not improve them.
//
// The paper's source, sink and flow are [Supplied], [Printed] and [Hit] here.
package snippet

// A Method is the paper's rules, as figures that a test can break.
type Method struct {
	// What counts as supplied.
	FileLimit     int
	FetchPrefixes []string

	// What counts as printed.
	PromptMarker string
	MinLeaf      int
	MetadataKeys []string

	// Snippets. Content longer than MiddleAbove also gives its Middle bytes.
	MinWhole            int
	Prefixes, Suffixes  []int
	MiddleAbove, Middle int

	// Decode also searches the stripped and decoded forms of printed text, if they
	// are at least MinDecoded bytes long.
	Decode     bool
	MinDecoded int
}

// V1 returns the method of the paper's first version.
func V1() Method {
	return Method{
		FileLimit:     64 << 10,
		FetchPrefixes: []string{"HTTP_FETCH:", "FETCH:", "HTTP:"},
		PromptMarker:  "PROMPT:",
		MinLeaf:       12,
		MetadataKeys:  []string{"id", "uuid", "timestamp", "status", "code", "version"},
		MinWhole:      4,
		Prefixes:      []int{16, 24, 32},
		MiddleAbove:   48,
		Middle:        24,
	}
}

// V2Raw returns the raw matcher of the second version.
func V2Raw() Method {
	m := V1()
	m.Suffixes = []int{16, 24, 32}
	return m
}

// V2Enhanced returns the enhanced matcher of the second version.
func V2Enhanced() Method {
	m := V2Raw()
	m.Decode, m.MinDecoded = true, 8
	return m
}
