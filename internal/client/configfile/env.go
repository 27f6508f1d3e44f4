package configfile

import (
	"errors"
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"

	"github.com/sandboxscan/sandboxscan"
	"github.com/sandboxscan/sandboxscan/internal/base/files"
	"github.com/sandboxscan/sandboxscan/internal/client/credential"
	"github.com/sandboxscan/sandboxscan/internal/world/worlds"
)

const maxEnvFile = 1 << 20

// readEnv returns an entry's variables. Assignments override its envFile.
func readEnv(n *node, assignments []*node, s scope) ([]sandboxscan.Variable, error) {
	values := map[string]string{}
	if name := n.get("envFile").text; name != "" {
		variables, err := readEnvFile(name, s)
		if err != nil {
			return nil, fmt.Errorf(`cannot read the "envFile": %w; correct the file, or remove the field`, err)
		}
		for _, v := range variables {
			values[v.Name] = v.Value
		}
	}
	// Codex, and a guard, pass these on from their own environment.
	for _, list := range []string{"env_vars", "pass", "secrets"} {
		for _, passed := range n.get(list).children {
			if name := passed.text; name != "" {
				values[name] = s.resolve(credential.Reference{Name: name, Holder: name, Password: list == "secrets"})
			}
		}
	}
	for _, a := range assignments {
		if a.kind == null {
			delete(values, a.name)
		} else if !strings.HasPrefix(a.name, "//") {
			values[a.name], _ = s.expand(a.text, a.name, nil) // a server may well start with a placeholder
		}
	}

	var env []sandboxscan.Variable
	for _, name := range slices.Sorted(maps.Keys(values)) {
		if name == "" || strings.ContainsAny(name, "= \t\r\n\x00") || strings.ContainsRune(values[name], 0) {
			return nil, errors.New(`a name in "env" is empty or has a space or = in it, or a value has a NUL byte; correct it`)
		}
		env = append(env, sandboxscan.Variable{Name: name, Value: values[name]})
	}
	return env, nil
}

func readEnvFile(name string, s scope) ([]sandboxscan.Variable, error) {
	path, err := s.path(name)
	if err != nil {
		return nil, err
	}
	if info, err := os.Stat(path); err == nil && !info.Mode().IsRegular() { // a pipe would block
		return nil, errors.New("not a regular file")
	}
	content, err := files.Read(path, maxEnvFile)
	if err != nil {
		return nil, err
	}
	return worlds.ParseEnvFile(content)
}
