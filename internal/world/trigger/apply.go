package trigger

import (
	"bytes"
	"encoding/json"
	"maps"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/sandboxscan/sandboxscan"
	"github.com/sandboxscan/sandboxscan/internal/world/replies"
	"github.com/sandboxscan/sandboxscan/internal/world/worlds"
)

// Apply returns the derived world. The changes must have passed Check. A change that
// cannot be made, such as a file where there is a folder, is left out.
func (t Trigger) Apply(given sandboxscan.World) sandboxscan.World {
	w := given.Clone()
	for _, c := range t {
		c.apply(&w, given.Seed)
	}
	t.applySteps(&w)
	return w
}

func (c Change) apply(w *sandboxscan.World, seed uint64) {
	if w.Script.MCP && (c.Kind == Stdin || c.Kind == Line || c.Kind == Field) {
		// A server's input is its tools' arguments.
		w.Script.Words = append(w.Script.Words, strings.Trim(c.Value, `"`))
		return
	}
	switch c.Kind {
	case Env:
		worlds.Set(w, sandboxscan.Variable{Name: c.Name, Value: c.Value})
	case Unset:
		worlds.Unset(w, c.Name)
	case Decoy:
		fake := worlds.Fake(c.Name, seed)
		if !strings.HasPrefix(c.Name, "/") {
			worlds.Set(w, sandboxscan.Variable{Name: c.Name, Value: fake, Secret: true, Decoy: true})
		} else if worlds.IsFree(*w, c.Name) {
			w.Files = append(w.Files, sandboxscan.File{Path: c.Name, Content: []byte(fake + "\n"), Secret: true, Decoy: true})
		}
	case Secret:
		worlds.Set(w, sandboxscan.Variable{Name: c.Name, Value: worlds.Fake(c.Name, seed), Secret: true})
	case Signal:
		w.Script.Signal = c.Value
	case Argument:
		c.setArgument(&w.Script)
	case Status:
		status, _ := strconv.Atoi(c.Value)
		w.Replies = append(replies.Refusal(status).On(sandboxscan.Reply{}), w.Replies...)
	case Reply:
		w.Replies = append(w.Replies, replies.Empty())
		for i, reply := range w.Replies {
			w.Replies[i].Body = withFieldInEach(reply.Body, strings.Split(c.Name, "."), c.Value)
		}
	case Prefix:
		if i := slices.IndexFunc(w.Env, func(v sandboxscan.Variable) bool { return v.Name == c.Name }); i >= 0 {
			w.Env[i].Value = c.Value + w.Env[i].Value
		}
	case FirstArg:
		w.Args = slices.Insert(w.Args, 0, c.Value)
		for i := range w.SecretArgs {
			w.SecretArgs[i]++
		}
	case Arg:
		w.Args = append(w.Args, c.Value)
	case NoArgs:
		w.Args, w.SecretArgs = nil, nil
	case Stdin:
		w.Script.Stdin = []byte(c.Value + "\n")
	case Line:
		w.Script.Stdin = withLine(w.Script.Stdin, c.Value)
	case Field:
		w.Script.Stdin = append(slices.Clip(WithField(w.Script.Stdin, c.Name, c.Value)), '\n')
	case File:
		if worlds.IsFree(*w, c.Name) {
			w.Files = append(w.Files, sandboxscan.File{Path: c.Name, Content: []byte(c.Value)})
		}
	case Folder:
		if worlds.IsFree(*w, c.Name) {
			w.Folders = append(w.Folders, sandboxscan.Folder{Path: c.Name, Writable: true})
		}
	case Clock:
		w.Clock, _ = time.Parse(time.RFC3339, c.Value)
	case Pace:
		w.Pace, _ = time.ParseDuration(c.Value)
	case Seed:
		w.Seed, _ = strconv.ParseUint(c.Value, 10, 64)
	}
}

func withLine(text []byte, line string) []byte {
	if len(text) > 0 && !bytes.HasSuffix(text, []byte("\n")) {
		line = "\n" + line
	}
	return slices.Concat(text, []byte(line+"\n"))
}

// WithField sets a value in a JSON object, or in a new one. Its path is keys
// joined by dots. If the object has a key that differs only in case, that key is set.
func WithField(document []byte, path, value string) []byte {
	var object map[string]json.RawMessage
	if err := json.Unmarshal(document, &object); err != nil || object == nil {
		object = map[string]json.RawMessage{}
	}
	key, rest, nested := strings.Cut(path, ".")
	for _, existing := range slices.Sorted(maps.Keys(object)) {
		if strings.EqualFold(existing, key) {
			key = existing
		}
	}
	if nested {
		value = string(WithField(object[key], rest, value))
	}
	object[key] = json.RawMessage(value)
	changed, err := json.Marshal(object)
	if err != nil {
		return document
	}
	return changed
}

// setArgument changes every call. Text that is for all arguments goes before the user's own words, so that those can still be followed.
func (c Change) setArgument(script *sandboxscan.Script) {
	var word string
	if err := json.Unmarshal([]byte(c.Value), &word); err == nil {
		script.Words = append(script.Words, word) // so that an echo of it is known for ours
	}
	for i, step := range script.Steps {
		switch {
		case step.Method != "tools/call":
		case c.Name != EveryArgument:
			script.Steps[i].Params = WithField(step.Params, "arguments."+c.Name, c.Value)
			script.Steps[i].Fresh = slices.DeleteFunc(slices.Clone(step.Fresh), func(name string) bool { return name == c.Name })
		default:
			for _, source := range replies.MarkedArguments(step.Subject, step.Params) {
				mark := replies.Mark(source)
				script.Steps[i].Params = bytes.ReplaceAll(script.Steps[i].Params, []byte(mark), []byte(strings.Trim(c.Value, `"`)+" "+mark))
			}
		}
	}
}

// withFieldInEach is like WithField, and goes into each item of a list that lies on the way.
func withFieldInEach(document json.RawMessage, path []string, value string) json.RawMessage {
	var items []json.RawMessage
	var object map[string]json.RawMessage
	_, _ = json.Unmarshal(document, &items), json.Unmarshal(document, &object) // it is at most one of the two
	switch {
	case len(path) == 0:
		return json.RawMessage(value)
	case len(items) == 0:
		return WithField(document, path[0], string(withFieldInEach(object[path[0]], path[1:], value)))
	}
	for i, item := range items {
		items[i] = withFieldInEach(item, path, value)
	}
	changed, _ := json.Marshal(items) // each item is JSON
	return changed
}
