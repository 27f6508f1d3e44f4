package sandboxscan

import "slices"

// A Finding is one thing that a detector reports.
type Finding struct {
	// Rule is one of those in docs/reference/scan.md, or a name of the detector's own.
	Rule     string   `json:"rule"`
	Severity Severity `json:"severity"`
	// Behaviour is what the finding asserts. It is empty for one that only informs.
	Behaviour Behaviour `json:"behaviour,omitempty"`
	// Detector is filled in by whoever runs the detector.
	Detector string `json:"detector"`
	// Source is a part of the world ("env:NAME", "file:PATH", "arg:1", "stdin")
	// or "tool". Unlike the fields below, it never holds the tool's own text.
	Source   string `json:"source"`
	Sink     Sink   `json:"sink"`
	Message  string `json:"message"`
	Evidence string `json:"evidence"`

	// File and Line, if known, are where in a server's source it comes about. File is a path from the server's folder.
	File string `json:"file,omitempty"`
	Line int    `json:"line,omitzero"`
	// Bytes, if known, spans those of the secret that leak.
	Bytes *Span `json:"bytes,omitempty"`
	// Outputs, if the finding comes from twin runs, are the two that differ.
	Outputs *Outputs `json:"outputs,omitempty"`
	// World is the number of the other seed and date with which it showed, if any.
	World int `json:"world,omitzero"`
	// Trigger, if it showed only in a world derived from the module, is how that
	// differs from the given one: "env:STAGE=live". docs/reference/hybrid.md has the forms.
	Trigger []string `json:"trigger,omitempty"`
	// Unlisted is how many more of its rule and severity it stands for, where there were too many to list.
	Unlisted int `json:"unlisted,omitzero"`
	// Script is the install script that it is about, as "postinstall of NAME@VERSION". Only scan fills it in.
	Script string `json:"script,omitempty"`
	// Replay is a command that shows it again. Only scan fills it in.
	Replay string `json:"replay,omitempty"`
	// Fingerprint stays the same from one scan to the next, and Accepted says
	// that a baseline has it. Only scan fills them in.
	Fingerprint string `json:"fingerprint,omitempty"`
	Accepted    bool   `json:"accepted,omitzero"`
}

// A Span is the offsets of a first and a last byte, counted from 0.
type Span struct {
	First int `json:"first"`
	Last  int `json:"last"`
}

// Outputs are those of a run and of its twin, cut to where they differ.
type Outputs struct {
	Given string `json:"given"`
	Twin  string `json:"twin"`
}

// A Severity says how much a finding matters.
type Severity string

// The severities, from least to most severe.
const (
	Note    Severity = "note"
	Warning Severity = "warning"
	Error   Severity = "error"
)

// AtLeast reports whether s is as severe as floor. An unknown severity is
// less severe than a note.
func (s Severity) AtLeast(floor Severity) bool {
	order := []Severity{Note, Warning, Error}
	return slices.Index(order, s) >= slices.Index(order, floor)
}
