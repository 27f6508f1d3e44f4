// Package configfile reads the server lists of MCP clients as people save them,
// and gives each server fakes in place of its credentials.
package configfile

import (
	"errors"
	"fmt"
	"path/filepath"

	"github.com/sandboxscan/sandboxscan"
	"github.com/sandboxscan/sandboxscan/internal/client/credential"
)

// A Server is one entry of a config.
type Server struct {
	// Name is unique in its file: "name (project)" under one of Claude Code's
	// projects, and "name #2" when repeated.
	Name string
	// Command is the program, then its arguments.
	Command []string
	// SecretArgs are the indices into Command[1:] of arguments that hold a credential.
	SecretArgs []int
	// Env is sorted by name.
	Env []sandboxscan.Variable
	// Dir is the entry's cwd, else the folder of its project, else "".
	Dir      string
	Disabled bool
	// Problem says why the entry cannot be run, and what to do next. Such an
	// entry has no Command or Env.
	Problem string
}

// ErrNotConfig is returned for well-formed JSON or TOML with none of the known keys.
var ErrNotConfig = errors.New("not an MCP client config: it has no mcpServers, servers, mcp.servers, context_servers or mcp_servers")

// Parse returns a config's servers in the file's order, with fakes in place
// of their credentials. The path tells the format and the project's folder.
// Errors give a line, but neither its text nor the path.
func Parse(path string, content []byte, seed uint64) ([]Server, error) {
	f := credential.NewFaker(seed)
	entries, err := read(path, content, f.Invent)
	if err != nil {
		return nil, err
	}
	servers := withFakes(f, entries)
	numberRepeats(servers)
	return servers, nil
}

// read returns the entries with their real credentials.
func read(path string, content []byte, resolve resolver) ([]entry, error) {
	root, err := parseDocument(path, content)
	if err != nil {
		return nil, err
	}
	project := projectOf(path)
	if filepath.Ext(path) == ".toml" && root.get("servers").kind == object { // a guard's policy
		project = folderOf(path)
	}
	tables, err := findTables(root, project)
	if err != nil {
		return nil, err
	}
	var entries []entry
	passwords := passwordInputs(root)
	for _, t := range tables {
		s := scope{project: t.project, folder: folderOf(path), passwords: passwords, resolve: resolve}
		for _, server := range t.servers.children {
			if !isComment(server) {
				e := readEntry(server, s)
				e.Name += t.suffix
				e.Disabled = e.Disabled || t.disabled[server.name]
				entries = append(entries, e)
			}
		}
	}
	return entries, nil
}

func numberRepeats(servers []Server) {
	uses := map[string]int{}
	for i := range servers {
		s := &servers[i]
		for uses[s.Name]++; uses[s.Name] > 1; uses[s.Name]++ {
			s.Name = fmt.Sprintf("%s #%d", s.Name, uses[s.Name])
		}
	}
}
