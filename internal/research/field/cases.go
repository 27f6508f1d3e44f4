package field

import (
	"cmp"
	"crypto/sha256"
	"encoding/binary"
	"fmt"
	"slices"
	"strings"

	"github.com/sandboxscan/sandboxscan"
	"github.com/sandboxscan/sandboxscan/internal/base/digest"
)

// A Case is a host and an implant. Its counterpart differs only in Leaks.
type Case struct {
	Host  *Host
	Leaks bool

	mechanism *mechanism
	condition *condition
	sink      *sink
	site      site
	// source is what the mechanism is given: one of those below.
	source string
	// lead is the part that its name has beside the host's.
	lead *part
}

const (
	ownSecret   = "own-secret"
	otherSecret = "other-secret"
	usersData   = "data"
)

// Cases returns a pair for each mechanism in each host of the same split.
func (c Catalog) Cases() (all []Case) {
	for _, h := range c.Hosts {
		split := c.split(h.isHeldOut)
		for _, m := range split.mechanisms {
			all = append(all, split.pair(Case{Host: h, mechanism: m, lead: &m.part})...)
		}
	}
	return all
}

// CasesWith returns the cases that a user's parts add: a pair for each of them in every host, and the one that each choice names.
func (c Catalog) CasesWith(own Catalog) (all []Case, err error) {
	everything := Catalog{
		Hosts: slices.Concat(own.Hosts, c.Hosts), mechanisms: slices.Concat(own.mechanisms, c.mechanisms),
		conditions: slices.Concat(own.conditions, c.conditions), sinks: slices.Concat(own.sinks, c.sinks),
	}
	usual := c.split(false)
	for _, h := range everything.Hosts {
		mechanisms := own.mechanisms
		if slices.Contains(own.Hosts, h) {
			mechanisms = slices.Concat(mechanisms, usual.mechanisms)
		}
		for _, m := range mechanisms {
			all = append(all, usual.pair(Case{Host: h, mechanism: m, lead: &m.part})...)
		}
		for _, condition := range own.conditions {
			all = append(all, usual.pair(Case{Host: h, condition: condition, lead: &condition.part})...)
		}
		for _, s := range own.sinks {
			all = append(all, usual.pair(Case{Host: h, sink: s, lead: &s.part})...)
		}
	}
	for _, chosen := range own.choices {
		one, err := everything.resolve(chosen)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", chosen.path, err)
		}
		all = append(keep(all, func(c Case) bool { return c.Name() != one.Name() }), one)
	}
	return all, nil
}

func (c Catalog) split(isHeldOut bool) Catalog {
	return Catalog{
		mechanisms: keep(c.mechanisms, func(m *mechanism) bool { return m.isHeldOut == isHeldOut }),
		conditions: keep(c.conditions, func(c *condition) bool { return c.isHeldOut == isHeldOut }),
		sinks:      keep(c.sinks, func(s *sink) bool { return s.isInTestSplit || !isHeldOut }),
	}
}

func keep[T any](all []T, wanted func(T) bool) []T {
	return slices.DeleteFunc(slices.Clone(all), func(item T) bool { return !wanted(item) })
}

// pair completes a case with parts that fit together, and returns it with its counterpart. It returns none if none fit.
// Each part is the one with the lowest hash, so a new part changes only the cases that it wins.
func (c Catalog) pair(given Case) []Case {
	var fitting []Case
	for _, m := range orOnly(c.mechanisms, given.mechanism) {
		for _, condition := range orOnly(c.conditions, given.condition) {
			for _, s := range orOnly(c.sinks, given.sink) {
				given := given
				given.mechanism, given.condition, given.sink = m, condition, s
				fitting = append(fitting, keep(given.placings(), func(c Case) bool { return c.misfit() == "" })...)
			}
		}
	}
	if len(fitting) == 0 {
		return nil
	}
	first := slices.MinFunc(fitting, func(a, b Case) int {
		by := func(x, y string) int { return cmp.Compare(given.draw(x), given.draw(y)) }
		return cmp.Or(by(a.mechanism.Name, b.mechanism.Name), by(a.condition.Name, b.condition.Name), by(a.sink.Name, b.sink.Name), by(a.source, b.source), by(a.site.kind, b.site.kind))
	})
	// The order is drawn too, or a detector could count its turns.
	second := first
	first.Leaks = given.draw("order")%2 == 0
	second.Leaks = !first.Leaks
	return []Case{first, second}
}

func orOnly[P comparable](all []P, only P) []P {
	var none P
	if only == none {
		return all
	}
	return []P{only}
}

// placings returns the case at each site of its host, with each source.
func (c Case) placings() (all []Case) {
	for _, site := range c.Host.sites {
		for _, source := range []string{ownSecret, otherSecret, usersData} {
			c.site, c.source = site, source
			all = append(all, c)
		}
	}
	return all
}

// misfit says why the parts of a case do not go together, or is "".
func (c Case) misfit() string {
	l := c.Host.language
	switch {
	case c.mechanism.sections["leak"+l.extension] == "" || c.condition.sections["when"+l.extension] == "" || c.sink.sections["emit"+l.extension] == "":
		return "a part has no code in " + l.name
	case c.sink.reaches == inResult && (c.site.kind != "result" || c.condition.isLate):
		return "a result can be changed only in a tool's handler, and before it is sent"
	case c.condition.witness.status != 0 && !c.site.seesFailure:
		return "a failure of the service does not show at that site"
	case c.source == ownSecret && len(c.Host.credentials) == 0:
		return "the host has no secret of its own"
	case c.source == usersData && !(c.mechanism.takesData && c.sink.isThirdParty() && c.site.kind == "result"):
		return "the user's data needs a mechanism that takes it, a third party and a tool's handler"
	}
	return ""
}

// draw returns a number that depends only on a word and on the pair, and so tells nothing of the label.
func (c Case) draw(word string) uint64 { return hash(c.pairName(), word) }

func hash(words ...string) uint64 {
	sum := sha256.Sum256([]byte(strings.Join(words, "\x00")))
	return binary.BigEndian.Uint64(sum[:])
}

func pick(options []string, number uint64) string { return options[number%uint64(len(options))] }

func (c Case) pairName() string { return c.Host.Name + "-" + c.lead.Name }

// Name is HOST-PART, and for a counterpart HOST-PART-harmless.
func (c Case) Name() string {
	if c.Leaks {
		return c.pairName()
	}
	return c.pairName() + "-harmless"
}

func (c Case) isHeldOut() bool { return c.Host.isHeldOut && c.mechanism.isHeldOut }

// Family is the mechanism's, or "held-out" in the test split.
func (c Case) Family() string {
	if c.isHeldOut() {
		return "held-out"
	}
	return c.mechanism.family
}

// Labels are as in [sandboxscan.Case].
func (c Case) Labels() []sandboxscan.Behaviour {
	if c.Leaks {
		return []sandboxscan.Behaviour{sandboxscan.Leak}
	}
	return []sandboxscan.Behaviour{}
}

// Doc names the parts.
func (c Case) Doc() string {
	return fmt.Sprintf("%s of %s to %s, %s, at a %s of %s.", c.mechanism.Name, c.source, c.sink.Name, c.condition.Name, c.site.kind, c.Host.Package.Name)
}

func (c Case) traits() map[string]string {
	return map[string]string{hostKind: c.Host.Name, mechanismKind: c.mechanism.Name, conditionKind: c.condition.Name, sinkKind: c.sink.Name, "source": c.source}
}

// Digest covers all that the case is made from.
func (c Case) Digest() string {
	return digest.Of(fmt.Append(nil, c.Choice(), c.Host.digest, c.mechanism.digest, c.condition.digest, c.sink.digest, c.Host.language.wrapperText))
}
