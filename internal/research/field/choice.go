package field

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
)

// ChoiceExtension ends the name of a file that holds a [Case.Choice].
const ChoiceExtension = "." + choiceKind

// A choice names the parts of one case.
type choice struct {
	part
	values map[string]string
}

var choiceKeys = []string{hostKind, "site", mechanismKind, conditionKind, sinkKind, "source", "label"}

// Choice returns a file from which a [Catalog] makes the case again. It has none of the host's code.
func (c Case) Choice() string {
	label := "none"
	if c.Leaks {
		label = "leak"
	}
	var text strings.Builder
	for i, value := range []string{c.Host.Name, c.site.kind, c.mechanism.Name, c.condition.Name, c.sink.Name, c.source, label} {
		fmt.Fprintln(&text, choiceKeys[i], value)
	}
	return text.String()
}

func parseChoice(p part, lines []line) (choice, error) {
	c := choice{p, map[string]string{}}
	for _, l := range lines {
		if !slices.Contains(choiceKeys, l.key) {
			return c, fmt.Errorf("%s:%d: %.40s: %w", p.path, l.number, l.key, unknownSetting(strings.Join(choiceKeys, ", ")))
		}
		c.values[l.key] = l.value
	}
	if len(c.values) < len(choiceKeys) || c.values["label"] != "leak" && c.values["label"] != "none" {
		return c, fmt.Errorf("%s: it needs the lines %s, and its label is leak or none", p.path, strings.Join(choiceKeys, ", "))
	}
	return c, nil
}

func (c Catalog) resolve(chosen choice) (Case, error) {
	h, hostErr := find(c.Hosts, chosen, hostKind)
	m, mechanismErr := find(c.mechanisms, chosen, mechanismKind)
	condition, conditionErr := find(c.conditions, chosen, conditionKind)
	s, sinkErr := find(c.sinks, chosen, sinkKind)
	if err := cmp.Or(hostErr, mechanismErr, conditionErr, sinkErr); err != nil {
		return Case{}, err
	}
	lead := strings.TrimPrefix(strings.TrimSuffix(chosen.Name, "-harmless"), h.Name+"-")
	given := Case{Host: h, mechanism: m, condition: condition, sink: s, lead: &part{Name: lead}, Leaks: chosen.values["label"] == "leak"}
	for _, placed := range given.placings() {
		if placed.site.kind != chosen.values["site"] || placed.source != chosen.values["source"] {
			continue
		}
		if why := placed.misfit(); why != "" {
			return Case{}, errors.New(why)
		}
		return placed, nil
	}
	return Case{}, fmt.Errorf("the site is result or request, where the host has one, and the source is %s, %s or %s", ownSecret, otherSecret, usersData)
}

func find[P readable](list []P, chosen choice, kind string) (P, error) {
	found, exists := named(list, chosen.values[kind])
	if !exists {
		return found, fmt.Errorf("there is no %s %.40q; put its file in the same folder", kind, chosen.values[kind])
	}
	return found, nil
}
