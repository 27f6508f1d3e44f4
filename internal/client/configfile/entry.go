package configfile

import (
	"cmp"
	"errors"
	"fmt"
	"net/url"
	"slices"
	"strings"

	"github.com/sandboxscan/sandboxscan"
	"github.com/sandboxscan/sandboxscan/internal/client/credential"
)

// An entry is a server with its real credentials.
type entry struct {
	Server
	// unused is what an entry with a problem holds. Its credentials may recur in other entries.
	unused []sandboxscan.Variable
}

func readEntry(n *node, s scope) entry {
	server, err := readServer(n, s)
	e := entry{Server: server}
	if err != nil {
		e = entry{Server{Problem: err.Error()}, scalarsOf(n)}
	}
	e.Name = n.name
	e.Disabled = isDisabled(n)
	return e
}

func isDisabled(n *node) bool {
	return n.get("disabled").text == "true" || n.get("enabled").text == "false"
}

// scalarsOf names the items of a list after the item before, which may be a flag.
func scalarsOf(n *node) (all []sandboxscan.Variable) {
	previous := ""
	for _, field := range n.children {
		for _, item := range append([]*node{field}, field.children...) {
			all = append(all, sandboxscan.Variable{Name: cmp.Or(item.name, credential.FlagName(previous)), Value: item.text})
			previous = item.text
		}
	}
	return all
}

func readServer(n *node, s scope) (server Server, err error) {
	dir, dirErr := s.path(n.get("cwd").text)
	server.Dir = cmp.Or(dir, s.project)
	words, assigned, err := readWords(n, s, server.Dir)
	if err = cmp.Or(err, dirErr); err != nil {
		return server, err
	}
	_, _, env := commandFields(n)
	if server.Env, err = readEnv(n, slices.Concat(env.children, assigned), s); err != nil {
		return server, err
	}
	server.Command, err = s.command(words, server.Env)
	return server, err
}

func commandFields(n *node) (command, args, env *node) {
	if older := n.get("command"); older.kind == object { // Zed's older shape
		return older.get("path"), older.get("args"), older.get("env")
	}
	return n.get("command"), n.get("args"), n.get("env")
}

// readWords returns an entry's command with nothing expanded, and the assignments that stood before it.
func readWords(n *node, s scope, dir string) (words []string, assigned []*node, err error) {
	if n.kind != object {
		return nil, nil, errors.New(`the entry is not an object; write it as {"command": "PROGRAM", "args": []}`)
	}
	command, args, env := commandFields(n)
	if err := checkTypes(command, args, env, n.get("cwd"), n.get("envFile")); err != nil {
		return nil, nil, err
	}
	if strings.TrimSpace(command.text) == "" {
		return nil, nil, noCommand(n)
	}
	words, err = splitCommand(command.text, len(args.children) > 0, func(path string) bool { return s.isFile(path, dir) })
	if err != nil {
		return nil, nil, err
	}
	for _, arg := range args.children {
		words = append(words, arg.text)
	}
	return unwrap(words)
}

func checkTypes(command, args, env, cwd, envFile *node) error {
	for _, field := range []*node{command, cwd, envFile} {
		if field.kind == list || field.kind == object {
			return fmt.Errorf("%q is not a string; write it as one, in quotes", field.name)
		}
	}
	if args.kind != null && args.kind != list || slices.ContainsFunc(args.children, func(arg *node) bool { return arg.kind != scalar }) {
		return errors.New(`"args" is not a list of strings; write it as ["first", "second"]`)
	}
	isNested := func(value *node) bool { return value.kind == list || value.kind == object }
	if env.kind == scalar || env.kind == list && len(env.children) > 0 || slices.ContainsFunc(env.children, isNested) {
		return errors.New(`"env" does not map names to strings; write it as {"NAME": "value"}`)
	}
	return nil
}

func noCommand(n *node) error {
	address := cmp.Or(n.get("url").text, n.get("serverUrl").text, n.get("httpUrl").text)
	switch {
	case address != "":
		return fmt.Errorf("it is a remote server%s, and only a local one can be sandboxed; if you have its program, run sandboxscan scan -- COMMAND", atHost(address))
	case n.get("source").text == "extension" || n.get("settings").kind == object:
		return errors.New("an extension of the editor starts it, so the config has no command; find its program, then run sandboxscan scan -- COMMAND")
	}
	return errors.New(`the entry has no "command"; add the program that starts the server`)
}

func atHost(address string) string {
	u, err := url.Parse(address)
	// With a second @, what was taken for the host may be part of a password.
	if err != nil || u.Hostname() == "" || u.User != nil && strings.Count(address, "@") > 1 {
		return ""
	}
	return " at " + u.Hostname()
}
