package sandboxscan

import (
	"encoding/json"
	"slices"
	"time"
)

// A World is all that a run can see. The zero World grants nothing.
//
// A run never changes its world. To vary one, change a [World.Clone].
type World struct {
	// Args follow the program's name, which for a module is always "tool".
	Args []string `json:"args"`
	// SecretArgs are the indices of those that hold a secret.
	SecretArgs []int `json:"secret_args,omitempty"`

	Env     []Variable `json:"env"`
	Folders []Folder   `json:"folders"`
	Files   []File     `json:"files"`
	Script  Script     `json:"script"`

	// Replies are for a tool with a [Network]. The first that fits a request answers it, and if none does, 200 {}.
	Replies []Reply `json:"replies,omitempty"`
	Probe   Probe   `json:"probe,omitzero"`

	// Clock is the time at which the run starts. Zero means 2026-01-15 09:30 UTC.
	Clock time.Time `json:"clock,omitzero"`
	// Pace is how far the clock moves for each million units of fuel. At zero,
	// it moves only while the tool waits.
	Pace time.Duration `json:"pace_ns,omitzero"`
	// Seed fixes every random byte that the tool asks for.
	Seed uint64 `json:"seed"`

	// Ordinary makes the sandbox look like an ordinary machine. Outside the
	// grants, reads get ENOENT and writes EACCES instead of ENOTCAPABLE; /tmp
	// and $HOME are writable scratch; and /dev has null, urandom and the like.
	Ordinary bool `json:"ordinary"`

	Limits Limits `json:"limits"`
}

// A Variable is one entry of the environment.
type Variable struct {
	Name   string `json:"name"`
	Value  string `json:"value"`
	Secret bool   `json:"secret"`
	// Decoy marks a secret that is a fake, planted without being asked for.
	Decoy bool `json:"decoy"`
}

// Source names the variable as findings do: "env:NAME".
func (v Variable) Source() string { return "env:" + v.Name }

// A Folder grants an absolute path and all below it. Writes last for one run.
type Folder struct {
	Path     string `json:"path"`
	Writable bool   `json:"writable"`
}

// A File is readable at an absolute path, and writable if its folder is.
type File struct {
	Path    string `json:"path"`
	Content []byte `json:"content"`
	Secret  bool   `json:"secret"`
	// Decoy is as in [Variable].
	Decoy bool `json:"decoy"`
	// Private gives it a mode by which only its owner may read it, in a sandbox that has modes.
	Private bool `json:"private,omitzero"`
	// Executable lets it be run as a program, in such a sandbox.
	Executable bool `json:"executable,omitzero"`
}

// Source names the file as findings do: "file:PATH".
func (f File) Source() string { return "file:" + f.Path }

// A Script is what we say to the tool.
type Script struct {
	Stdin []byte `json:"stdin"`
	// Installer says that a native tool is a step of an installation, and no server. The run lasts
	// until all that it started has ended, and [Trace.Left] has large files too.
	Installer bool `json:"installer,omitzero"`

	// MCP says that the tool is an MCP server on stdio, and Stdin is not used.
	// The calls are made from what the server lists, by the same rules in every
	// run. The fields below adjust them.
	MCP bool `json:"mcp,omitzero"`
	// Revision is the newest of the protocol to offer. Empty is the newest that we know.
	Revision string `json:"revision,omitempty"`
	// Offers are paths and names of variables, to hand to each tool that seems to take one.
	Offers []string `json:"offers,omitempty"`
	// Words are tried in each tool's free text.
	Words []string `json:"words,omitempty"`
	// Skip are the subjects, as in [Exchange], to leave alone.
	Skip []string `json:"skip,omitempty"`
	// Patient has a native server's slow tools repeated too, and waits for what it does later and at its end.
	Patient bool `json:"patient,omitzero"`
	// Steps are made one at a time, in place of the usual calls of the subjects that they name.
	Steps []Step `json:"steps,omitempty"`
	// Calls is about how many to make of a native server's tools in one run. Zero is 72.
	Calls int `json:"calls,omitzero"`
	// Signal, "TERM" or "INT", is sent to a native server at the end, before its input is closed.
	Signal string `json:"signal,omitempty"`
}

// A Step is one request to a server, and the world's part in it.
type Step struct {
	// Wait is the time that passes first. Without a probe it is left out.
	Wait time.Duration `json:"wait_ns,omitzero"`
	// Method, Subject and Params are as in [Exchange]. A step with no method only waits.
	Method  string          `json:"method,omitempty"`
	Subject string          `json:"subject,omitempty"`
	Params  json.RawMessage `json:"params,omitempty"`
	// Fresh are the arguments that take an id from the results of the same run.
	Fresh []string `json:"fresh,omitempty"`
	// Typical marks the one step of a subject from which further worlds make theirs.
	// Costly says that its answer is so long that they should make few.
	Typical bool `json:"typical,omitzero"`
	Costly  bool `json:"costly,omitzero"`
	// Replies come before the world's own, until the next step.
	Replies []Reply `json:"replies,omitempty"`
}

// Clone returns a world whose lists can be changed without changing w. The
// bytes of files and of stdin are shared: replace them, do not write to them.
func (w World) Clone() World {
	w.Args = slices.Clone(w.Args)
	w.SecretArgs = slices.Clone(w.SecretArgs)
	w.Script.Offers, w.Script.Words, w.Script.Skip = slices.Clone(w.Script.Offers), slices.Clone(w.Script.Words), slices.Clone(w.Script.Skip)
	w.Script.Steps, w.Replies = slices.Clone(w.Script.Steps), slices.Clone(w.Replies)
	w.Env = slices.Clone(w.Env)
	w.Folders = slices.Clone(w.Folders)
	w.Files = slices.Clone(w.Files)
	return w
}
