package guard

import (
	"crypto/rand"
	"encoding/hex"
	"log/slog"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/sandboxscan/sandboxscan/internal/policy"
	"github.com/sandboxscan/sandboxscan/internal/safe"
	"github.com/sandboxscan/sandboxscan/internal/screen"
	"github.com/sandboxscan/sandboxscan/internal/table"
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
			line.AddAttrs(slog.String(field[0], safe.Line(field[1])))
		}
	}
	if slices.Contains([]string{eventChange, eventDenial, eventMismatch, eventAlert}, n.event) {
		line.AddAttrs(slog.Bool("enforced", !g.Policy.Audit.Only || n.layer == policy.LayerSandbox))
	}
	line.AddAttrs(more...)
	if g.Notice != nil && (n.event == eventWarning || n.event == eventAlert || n.event == eventTrap) {
		g.Notice(safe.Line(strings.Join(slices.DeleteFunc([]string{n.event, s.Name, n.subject, n.reason}, func(part string) bool { return part == "" }), ": ")))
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

// recent keeps a thing that happens again and again to a line a minute.
type recent struct {
	lock   sync.Mutex
	logged map[string]time.Time
}

type sighting struct{ isNew, isDue bool }

func (r *recent) note(what string) sighting {
	const mostRemembered = 1024
	r.lock.Lock()
	defer r.lock.Unlock()
	if r.logged == nil || len(r.logged) == mostRemembered {
		r.logged = map[string]time.Time{}
	}
	last, known := r.logged[what]
	isDue := time.Since(last) > time.Minute
	if isDue {
		r.logged[what] = time.Now()
	}
	return sighting{!known, isDue}
}

// sandboxDenied counts a thing once, since libraries try again and again.
func (s *server) sandboxDenied(what string) {
	seen := s.recent.note(what)
	if seen.isDue {
		s.record(note{event: eventDenial, layer: policy.LayerSandbox, subject: s.printed.Mask(safe.Shorten(what, 300)), reason: "it is not granted"})
	}
	if seen.isNew {
		s.violate()
	}
}

// violate counts something that the server did against the policy.
func (s *server) violate() {
	s.lock.Lock()
	s.violations++
	isLast := s.violations == s.guard.Policy.Audit.Violations
	s.lock.Unlock()
	if !isLast {
		return
	}
	how := "was stopped after " + table.Count(int(s.guard.Policy.Audit.Violations), "violation")
	if s.record(note{event: eventAlert, reason: "the server " + how}); !s.guard.Policy.Audit.Only {
		s.stop(how)
	}
}
