package configfile

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// serverLists has the path to each object in which a client lists its servers.
// To support a client that keeps them elsewhere, add a row.
var serverLists = [][]string{
	{"mcpServers"},                         // Claude Desktop, Claude Code, Cursor, Windsurf
	{"projects", anyProject, "mcpServers"}, // Claude Code
	{"servers"},                            // VS Code's mcp.json, and a guard's policy
	{"mcp", "servers"},                     // VS Code's settings
	{"mcp.servers"},                        // the same, with a dotted name
	{"context_servers"},                    // Zed
	{"mcp_servers"},                        // Codex
}

// anyProject in a path matches every name, and takes it for the folder of a project.
const anyProject = "*"

// clientFolders are where clients keep a project's config, within that project.
var clientFolders = []string{".vscode", ".cursor", ".zed", ".codex", ".claude", ".gemini", ".roo"}

// A serverList is an object that has servers as its members.
type serverList struct {
	field
	project field // that it stands under, if any
	entries []entry
}

// findLists returns a config's lists in the file's order, with their entries not yet read.
func findLists(root field) (lists []serverList, err error) {
	workspace := root.get("settings") // of a .code-workspace
	for _, path := range serverLists {
		lists = slices.Concat(lists, listsAt(root, path, field{}), listsAt(workspace, path, field{}))
	}
	// Other files have a key "servers" too: OpenAPI has a list of that name.
	lists = slices.DeleteFunc(lists, func(l serverList) bool { return l.name() == "servers" && !l.isObject() })
	if len(lists) == 0 {
		return nil, ErrNotConfig
	}
	slices.SortFunc(lists, func(a, b serverList) int { return a.id() - b.id() })
	for _, l := range lists {
		if !l.isObjectOrEmpty() {
			return nil, fmt.Errorf(`%q must give each server under its name, as in {"NAME": {"command": "PROGRAM"}}, or [%[1]s.NAME] in TOML`, l.name())
		}
	}
	return lists, nil
}

func listsAt(from field, path []string, project field) (lists []serverList) {
	if len(path) == 0 {
		return []serverList{{field: from, project: project}}
	}
	for _, child := range from.children() {
		if path[0] == anyProject && from.isObject() {
			lists = append(lists, listsAt(child, path[1:], child)...)
		} else if path[0] == child.name() {
			lists = append(lists, listsAt(child, path[1:], project)...)
		}
	}
	return lists
}

// disabledIn returns the names of the servers that Claude Code has turned off in a project.
func disabledIn(project field) map[string]bool {
	disabled := map[string]bool{}
	for _, name := range slices.Concat(project.get("disabledMcpServers").children(), project.get("disabledMcpjsonServers").children()) {
		disabled[name.text()] = true
	}
	return disabled
}

// passwordInputs returns the ids of the inputs that VS Code hides as they are typed.
func passwordInputs(root field) map[string]bool {
	ids := map[string]bool{}
	for _, inputs := range []field{root.get("inputs"), root.get("mcp.inputs"), root.get("mcp").get("inputs")} {
		for _, input := range inputs.children() {
			ids[input.get("id").text()] = input.get("password").text() == "true"
		}
	}
	return ids
}

// isComment recognises members such as "_note": "...", which people add where JSON allows no comments.
func isComment(f field) bool {
	return !f.isObject() && (strings.IndexAny(f.name(), "/_$#") == 0 || f.name() == "comment")
}

// projectOf returns the folder of the project that a config belongs to, or ""
// for a user's own config. The path is absolute.
func projectOf(path string, root field) string {
	folder := filepath.Dir(path)
	isPolicy := filepath.Ext(path) == ".toml" && root.get("servers").isObject()
	if isPolicy || filepath.Base(path) == ".mcp.json" || filepath.Ext(path) == ".code-workspace" {
		return folder
	}
	home, _ := os.UserHomeDir()
	parent := filepath.Dir(folder)
	if parent != filepath.Clean(home) && slices.Contains(clientFolders, filepath.Base(folder)) {
		return parent
	}
	return ""
}
