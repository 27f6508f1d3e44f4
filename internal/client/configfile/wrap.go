package configfile

import (
	"bytes"
	"errors"
	"path/filepath"
	"slices"
	"strings"

	"github.com/sandboxscan/sandboxscan/internal/base/files"
	"github.com/sandboxscan/sandboxscan/internal/client/credential"
)

// A Guard says how a client is to start sandboxscan guard. Its paths are absolute.
type Guard struct {
	Program string
	// Flags go to every guard.
	Flags []string
	// Policy is the file that runs PolicyServers, or "".
	Policy        string
	PolicyServers []string
	// Check says why guard could not start a command, which has fakes for its credentials.
	Check func(command []string, dir string) error
}

// Wrapped is a config whose servers are behind a guard.
type Wrapped struct {
	Text string
	// Notes say what became of each entry. They hold no credential.
	Notes []string
	// OwnGuards counts the entries that were given a guard each.
	OwnGuards int
}

type wrapper struct {
	Guard
	Wrapped
	editor
	usedPolicy bool
}

// Wrap rewrites a config so that its local servers start behind a guard, and
// keeps the rest of its text. Errors are as those of [Parse].
func Wrap(path string, content []byte, g Guard) (Wrapped, error) {
	root, err := parseDocument(path, content)
	if err != nil {
		return Wrapped{}, err
	}
	tables, err := findTables(root, projectOf(path))
	if err != nil {
		return Wrapped{}, err
	}
	text, _ := files.Text(content) // as parseDocument has done
	w := wrapper{Guard: g, editor: editor{text: text, json: isJSON(path, text)}}
	for _, t := range tables {
		if err := w.wrapTable(t, scope{project: t.project, folder: folderOf(path), resolve: unresolved}); err != nil {
			return Wrapped{}, err
		}
	}
	if w.Policy != "" && !w.usedPolicy {
		w.Notes = append(w.Notes, "No entry was replaced by the policy; its servers must have the names of local entries that are not yet guarded")
	}
	w.Text = w.result()
	if _, err := parseDocument(path, []byte(w.Text)); err != nil {
		return Wrapped{}, errors.New("its servers are written in a way that cannot be edited; give each a plain table of its own")
	}
	if bytes.Contains(bytes.ReplaceAll(content, []byte{0}, nil), []byte("\r\n")) { // UTF-16 has a zero between the two
		w.Text = strings.ReplaceAll(w.Text, "\n", "\r\n")
	}
	return w.Wrapped, nil
}

func (w *wrapper) wrapTable(t table, s scope) error {
	var ofPolicy []local
	for _, n := range t.servers.children {
		if isComment(n) {
			continue
		}
		l, err := readLocal(n, s)
		inPolicy := slices.Contains(w.PolicyServers, n.name)
		var note string
		switch {
		case isDisabled(n) || t.disabled[n.name]:
			note = "left as it is: it is turned off"
		case err != nil:
			note = "left as it is: " + withoutScanAdvice(err)
		case w.isGuard(l.words):
			note = "left as it is: it is behind a guard already"
		case inPolicy:
			ofPolicy, w.usedPolicy = append(ofPolicy, l), true
			note = replacedNote(l)
		default:
			note = w.wrapEntry(l)
		}
		if inPolicy && !slices.ContainsFunc(ofPolicy, func(l local) bool { return l.node == n }) {
			note += "; the policy has a server of this name too"
		}
		w.Notes = append(w.Notes, credential.NewFaker(0).Label(n.name+t.suffix)+": "+note)
	}
	return w.mergeEntries(t.servers, ofPolicy)
}

// withoutScanAdvice drops a next step that is meant for those who scan.
func withoutScanAdvice(err error) string {
	cause, next, _ := strings.Cut(err.Error(), "; ")
	if strings.Contains(next, "sandboxscan scan") {
		return cause
	}
	return err.Error()
}

func (w *wrapper) isGuard(words []string) bool {
	return len(words) > 1 && words[1] == "guard" && (words[0] == w.Program || strings.HasPrefix(filepath.Base(words[0]), "sandboxscan"))
}

func (w *wrapper) wrapEntry(l local) (note string) {
	if err := w.Check(l.faked(), l.dir); err != nil {
		return "left as it is: " + err.Error()
	}
	guard := []string{"guard", "--name", l.name}
	for _, v := range l.variables {
		guard = append(guard, "--pass", v.Name)
	}
	guard, note = append(guard, w.Flags...), "guarded"
	for _, folder := range l.folders() {
		guard = append(guard, "--read", folder)
		note += ", may read " + folder
	}
	words := slices.Concat(guard, []string{"--", l.program()}, l.words[1:])

	command, args, env := commandFields(l.node)
	w.replace(command.at, quote(w.Program))
	kept := len(args.children) // the first of the arguments that stay as they are written
	for kept > 0 && len(words) > len(guard)+2 && words[len(words)-1] == args.children[kept-1].text {
		words, kept = words[:len(words)-1], kept-1
	}
	if kept < len(args.children) {
		w.prepend(args, words, kept)
	} else {
		w.set(args, listOf(words), command)
	}
	w.moveToEnv(l.assigned, env, command)
	w.OwnGuards++
	return note
}

// moveToEnv keeps the values of "env NAME=VALUE" out of the guard's arguments.
func (w *wrapper) moveToEnv(assigned []*node, env, command *node) {
	var added []string
	for _, a := range lastOfEach(assigned) {
		if old := env.get(a.name); old.mentions != nil {
			w.replace(old.at, quote(a.text))
		} else {
			added = append(added, w.pair(a.name, quote(a.text)))
		}
	}
	if len(added) > 0 && len(env.children) == 0 && (env.mentions == nil || !env.mentions[0].header) {
		w.set(env, braces(added), command)
		return
	}
	for _, pair := range added {
		all := mentionsIn([]*node{env})
		w.addAfter(all[len(all)-1], pair)
	}
}

// lastOfEach drops the members that a later one of the same name overrides.
func lastOfEach(members []*node) []*node {
	all := node{children: members}
	return slices.DeleteFunc(slices.Clone(members), func(n *node) bool { return all.get(n.name) != n })
}
