package guard

import (
	"crypto/rand"
	"encoding/hex"
	"log/slog"
	"slices"
	"strings"
	"time"

	"github.com/sandboxscan/sandboxscan/internal/base/quote"
	"github.com/sandboxscan/sandboxscan/internal/guard/policy"
	"github.com/sandboxscan/sandboxscan/internal/guard/screen"
)

// The events of the audit log.
const (
	eventStart    = "start"
	eventCall     = "call"
	eventChange   = "change"
	eventConsent  = "consent"
	eventDenial   = "denial"
	eventMismatch = "mismatch"
	eventTrap     = "trap"
	eventWarning  = "warning"
	eventAlert    = "alert"
)

// A note is a line of the log. Its subject has been masked already, and its reason is masked when it is written.
type note struct {
	event, trace, subject, layer, reason string
}

func newTraceID() string {
	var id [16]byte
	rand.Read(id[:])
	return hex.EncodeToString(id[:])
}

// record returns an error if the line could not be written. Calls are refused until one can.
func (s *server) record(n note, more ...slog.Attr) error {
	g, level := s.guard, slog.LevelWarn
	switch n.event {
	case eventStart, eventCall, eventChange, eventConsent:
		level = slog.LevelInfo
	case eventAlert:
		level = slog.LevelError
	}
	if n.reason != "" {
		n.reason = g.secrets.Mask(n.reason)
	}
	line := slog.NewRecord(time.Now(), level, n.event, 0)
	for _, field := range [][2]string{{"server", s.Name}, {"trace_id", n.trace}, {"subject", n.subject}, {"layer", n.layer}, {"reason", n.reason}} {
		if field[1] != "" {
			line.AddAttrs(slog.String(field[0], quote.Line(field[1])))
		}
	}
	if slices.Contains([]string{eventChange, eventDenial, eventMismatch, eventAlert}, n.event) {
		line.AddAttrs(slog.Bool("enforced", !g.Policy.Audit.Only || n.layer == policy.LayerSandbox))
	}
	line.AddAttrs(more...)
	if g.Notice != nil && (n.event == eventWarning || n.event == eventAlert || n.event == eventTrap) {
		g.Notice(quote.Line(strings.Join(slices.DeleteFunc([]string{n.event, s.Name, n.subject, n.reason}, func(part string) bool { return part == "" }), ": ")))
	}
	return g.Audit.Handle(g.ctx, line)
}

func (s *server) recordStart(started Started) {
	off := []string{}
	for _, layer := range slices.Concat(s.guard.Policy.Off, s.Off) {
		off = append(off, layer.Name)
	}
	s.record(note{event: eventStart}, slog.Int("schema_version", 1), slog.Any("isolation", started.Isolation),
		slog.Bool("pinned", started.Pin != nil), slog.Any("off", off), slog.Bool("audit_only", s.guard.Policy.Audit.Only))
	for _, warning := range started.Warnings {
		s.record(note{event: eventWarning, reason: warning})
	}
	for _, v := range s.Env {
		if v.Secret && v.Value != "" && len(v.Value) < screen.ShortestSecret {
			s.record(note{event: eventWarning, layer: policy.LayerSecrets, reason: "the secret " + v.Name + " is too short to tell from honest text, and is not looked for"})
		}
	}
}
