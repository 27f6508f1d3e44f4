package policy

import (
	"slices"
	"strings"
	"time"

	"github.com/dustin/go-humanize"
	"github.com/pelletier/go-toml/v2/unstable"

	"github.com/sandboxscan/sandboxscan/internal/sandbox/native/gateway"
)

// Each type here is a struct, since the decoder assigns to a string or a number without calling
// UnmarshalText. Each returns a ParserError, to which the decoder adds the line and the key.

// The layers, as the log names them.
const (
	LayerPins      = "pins"
	LayerSandbox   = "sandbox"
	LayerContracts = "contracts"
	LayerSecrets   = "secrets"
	LayerRoutes    = "routes"
	LayerBudgets   = "budgets"
)

// A Layer names a layer that a policy can turn off.
type Layer struct{ Name string }

// UnmarshalText checks the name.
func (l *Layer) UnmarshalText(text []byte) error {
	l.Name = string(text)
	if !slices.Contains([]string{LayerContracts, LayerSecrets, LayerRoutes, LayerBudgets}, l.Name) {
		return unstable.NewParserError(text, "the layers that can be off are contracts, secrets, routes and budgets")
	}
	return nil
}

// A Route lets what one server returned go into an action of another. Any part may be "*".
type Route struct{ Source, Target, Action string }

// UnmarshalText reads "source::target::action".
func (r *Route) UnmarshalText(text []byte) error {
	parts := strings.SplitN(string(text), "::", 3)
	if len(parts) < 3 || slices.Contains(parts, "") {
		return unstable.NewParserError(text, `write a route as "source::target::action", with two servers and a tool, or * for any`)
	}
	*r = Route{strings.TrimSpace(parts[0]), strings.TrimSpace(parts[1]), strings.TrimSpace(parts[2])}
	return nil
}

func (r Route) String() string { return r.Source + "::" + r.Target + "::" + r.Action }

// Allows reports whether a listed route covers r, which has no "*" of its own.
func (rs Routes) Allows(r Route) bool {
	fits := func(pattern, name string) bool { return pattern == "*" || pattern == name }
	return slices.ContainsFunc(rs.Allow, func(allowed Route) bool {
		return fits(allowed.Source, r.Source) && fits(allowed.Target, r.Target) && fits(allowed.Action, r.Action)
	})
}

// A Duration is written with its unit.
type Duration struct{ time.Duration }

// UnmarshalText reads a time such as "10s".
func (d *Duration) UnmarshalText(text []byte) (err error) {
	d.Duration, err = time.ParseDuration(string(text))
	if err != nil || d.Duration <= 0 {
		return unstable.NewParserError(text, `give a time above 0 with its unit, in quotes, such as "500ms" or "10s"`)
	}
	return nil
}

type size struct{ bytes uint64 }

func (s *size) UnmarshalText(text []byte) (err error) {
	s.bytes, err = humanize.ParseBytes(string(text))
	if err != nil || s.bytes < 1<<20 {
		return unstable.NewParserError(text, `give a size of at least 1MiB, in quotes, such as "256MiB" or "2GiB"`)
	}
	return nil
}

type host struct{ gateway.Host }

func (h *host) UnmarshalText(text []byte) (err error) {
	h.Host, err = gateway.ParseHost(string(text))
	if err != nil {
		return unstable.NewParserError(text, "%s", err)
	}
	return nil
}
