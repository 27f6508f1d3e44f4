package configfile

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
)

const guardEntry = "guard"

// sharedFields are those that the guard's entry takes over, if the entries agree on them.
var sharedFields = []string{"type", "source", "cwd", "envFile"}

// replacedNote names the settings that are lost, since one may have limited the server's tools.
func replacedNote(l local) string {
	carried := append([]string{"command", "args", "env", "env_vars", "disabled", "enabled"}, sharedFields...)
	var lost []string
	for _, field := range l.children {
		if !slices.Contains(carried, field.name) && !isComment(field) && (field.kind == scalar || len(field.children) > 0) {
			lost = append(lost, field.name)
		}
	}
	note := fmt.Sprintf("replaced by the entry %q, which runs the policy's command", guardEntry)
	if lost != nil {
		note += "; not carried over: " + strings.Join(lost, ", ")
	}
	return note
}

// mergeEntries replaces the policy's servers in one table by one entry.
func (w *wrapper) mergeEntries(servers *node, entries []local) error {
	if len(entries) == 0 {
		return nil
	}
	var nodes []*node
	var shared, env, passed []string
	var fields, written, resolved agreement
	for _, l := range entries {
		nodes = append(nodes, l.node)
		for _, name := range sharedFields {
			if field := l.get(name); field.text != "" && fields.add(l.name, name, field.text) {
				shared = append(shared, w.pair(name, quote(field.text)))
			}
		}
		for _, a := range l.assignments() {
			if a.kind != null && !strings.HasPrefix(a.name, "//") && written.add(l.name, a.name, a.text) {
				env = append(env, w.pair(a.name, quote(a.text)))
			}
		}
		for _, v := range l.variables { // one from an envFile or env_vars may clash too
			resolved.add(l.name, v.Name, v.Value)
		}
		for _, name := range l.get("env_vars").children {
			if name.kind == scalar && !slices.Contains(passed, name.text) {
				passed = append(passed, name.text)
			}
		}
	}
	if err := cmp.Or(fields.clash, written.clash, resolved.clash); err != nil {
		return err
	}
	if taken := servers.get(guardEntry); taken.mentions != nil && !slices.Contains(nodes, taken) {
		return fmt.Errorf("there is an entry named %q already; rename it, or wrap the config as it was before", guardEntry)
	}

	rest := []string{w.pair("args", listOf(append([]string{"guard", "--policy", w.Policy}, w.Flags...)))}
	if env != nil {
		rest = append(rest, w.pair("env", braces(env)))
	}
	command, _, _ := commandFields(nodes[0])
	pairs := append([]string{w.pair(command.name, quote(w.Program))}, rest...)
	if command.name != "command" { // Zed's older shape
		pairs = []string{w.pair("command", braces(pairs))}
	}
	if passed != nil {
		pairs = append(pairs, w.pair("env_vars", listOf(passed)))
	}
	w.merge(nodes, guardEntry, append(pairs, shared...))
	return nil
}

// An agreement finds two entries that give one name different values.
type agreement struct {
	claims []claim
	clash  error
}

type claim struct{ entry, name, value string }

func (a *agreement) add(entry, name, value string) (isNew bool) {
	i := slices.IndexFunc(a.claims, func(c claim) bool { return c.name == name })
	if i < 0 {
		a.claims = append(a.claims, claim{entry, name, value})
	} else if first := a.claims[i]; first.value != value && a.clash == nil {
		a.clash = fmt.Errorf("%q and %q give %s different values, and one guard can have only one; make them agree, or take one server out of the policy", first.entry, entry, name)
	}
	return i < 0
}
