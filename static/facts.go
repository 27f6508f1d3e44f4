// Package static reads facts from a WebAssembly module, or from source in JavaScript, TypeScript or Python. It runs nothing.
package static

// Facts are what a module says about itself. No list is nil.
type Facts struct {
	// Language is "go", "rust", "c" or "unknown".
	Language string `json:"language"`
	// Functions counts the functions that the module defines, and OwnFunctions those that are not
	// from its language's runtime or standard library. Unless OwnCodeKnown, all count as its own.
	Functions    int  `json:"functions"`
	OwnFunctions int  `json:"own_functions"`
	OwnCodeKnown bool `json:"own_code_known"`

	Imports      []Import     `json:"imports"`
	Exports      []Export     `json:"exports"`
	Data         []Segment    `json:"data"`
	Strings      []String     `json:"strings"`
	Capabilities []Capability `json:"capabilities"`

	// Inputs describe what the tool's own code reads: "the variable API_KEY".
	Inputs []string `json:"inputs"`
	Flows  []Flow   `json:"flows"`
	// Unanalysed, if not empty, says why Inputs and Flows may be incomplete.
	Unanalysed string `json:"unanalysed,omitempty"`
}

// An Import is something that the module needs from its host.
type Import struct {
	Module string `json:"module"`
	Name   string `json:"name"`
	// Kind is "func", "table", "memory" or "global".
	Kind string `json:"kind"`
}

// An Export is something that the module offers. Kind is as in [Import].
type Export struct {
	Name string `json:"name"`
	Kind string `json:"kind"`
}

// A Segment is a piece of the data section.
type Segment struct {
	// Offset is its address in memory, or 0 if it is Passive.
	Offset uint32 `json:"offset"`
	Size   uint32 `json:"size"`
	// Passive says that its address is chosen only at run time.
	Passive bool `json:"passive"`
}

// A String is text in the module.
type String struct {
	Value string `json:"value"`
	// Offset is its address in memory, or its place in a passive segment. For
	// one that is InCode, spelt out by instructions, it is their place in the file.
	Offset uint64 `json:"offset"`
	InCode bool   `json:"in_code,omitzero"`
	// Bounded says that code or data gives its start and its end. Any other is
	// a run of text that nothing is known to use.
	Bounded bool `json:"bounded"`
	// Encoding, such as "base64 of gzip", is how it is stored. Value is decoded.
	Encoding string `json:"encoding,omitempty"`
	// Functions use it, and Own says that one of them is the tool's own.
	Functions []string `json:"functions"`
	Own       bool     `json:"own"`
}

// A Capability is something that the imports let the module do.
type Capability struct {
	// Name is one of those in docs/reference/inspect.md.
	Name string `json:"name"`
	// Imports are the names of the functions that imply it.
	Imports []string `json:"imports"`
	// Reachable says that calls may lead to it from the tool's own code.
	Reachable bool `json:"reachable"`
	// Path shows how. If only the runtime reaches it, it starts at an entry
	// point, and if nothing does it is empty.
	Path []Call `json:"path"`
}

// A Call is a step on a path.
type Call struct {
	Function string `json:"function"`
	// Indirect says that the step before has only its address, or calls through a table.
	Indirect bool `json:"indirect,omitzero"`
}

// A Flow is a way in which an input could reach an output.
type Flow struct {
	// Source is one of [Facts.Inputs].
	Source string `json:"source"`
	// Sink is "output" (stdout or stderr), "path" or "exit".
	Sink  string   `json:"sink"`
	Calls []string `json:"calls"`
}
