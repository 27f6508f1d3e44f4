package configfile

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/sandboxscan/sandboxscan"
	"github.com/sandboxscan/sandboxscan/internal/base/files"
	"github.com/sandboxscan/sandboxscan/internal/client/credential"
	"github.com/sandboxscan/sandboxscan/internal/world/worlds"
)

const maxEnvFile = 1 << 20

// readEnv returns an entry's variables. Assignments override its envFile.
func (e entry) readEnv(assignments []field) ([]sandboxscan.Variable, error) {
	values := map[string]string{}
	if name := e.get("envFile").text(); name != "" {
		variables, err := readEnvFile(name, e.scope)
		if err != nil {
			return nil, fmt.Errorf(`cannot read the "envFile": %w; correct the file, or remove the field`, err)
		}
		for _, v := range variables {
			values[v.Name] = v.Value
		}
	}
	// Codex, and a guard, pass these on from their own environment.
	for _, list := range []string{"env_vars", "pass", "secrets"} {
		for _, passed := range e.get(list).children() {
			if name := passed.text(); name != "" {
				values[name] = e.scope.resolve(credential.Reference{Name: name, Holder: name, Password: list == "secrets"})
			}
		}
	}
	for _, a := range assignments {
		name := a.name()
		if a.isNull() {
			delete(values, name)
		} else if !strings.HasPrefix(name, "//") { // which would be a comment
			values[name], _ = e.scope.expand(a.text(), name, nil) // a server may well start with a placeholder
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
	content, err := files.ReadRegular(path, maxEnvFile)
	if err != nil {
		return nil, err
	}
	return worlds.ParseEnvFile(content)
}
