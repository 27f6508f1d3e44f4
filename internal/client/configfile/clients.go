package configfile

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// A table is one of the places where a client lists servers.
type table struct {
	servers  *node
	project  string
	suffix   string // for its servers' names
	disabled map[string]bool
}

func findTables(root *node, project string) (tables []table, err error) {
	add := func(servers *node) { tables = append(tables, table{servers: servers, project: project}) }
	for _, n := range slices.Concat(root.children, root.get("settings").children) { // the latter in a .code-workspace
		switch n.name {
		case "mcpServers", "mcp.servers", "context_servers", "mcp_servers":
			add(n)
		case "servers":
			if n.kind == object { // OpenAPI has a list of this name
				add(n)
			}
		case "mcp":
			if servers := n.get("servers"); servers.kind != null {
				add(servers)
			}
		case "projects":
			tables = append(tables, projectTables(n)...)
		}
	}
	if len(tables) == 0 {
		return nil, ErrNotConfig
	}
	for _, t := range tables {
		if t.servers.kind == scalar || t.servers.kind == list && len(t.servers.children) > 0 {
			return nil, fmt.Errorf(`%q must give each server under its name, as in {"NAME": {"command": "PROGRAM"}}, or [%[1]s.NAME] in TOML`, t.servers.name)
		}
	}
	return tables, nil
}

// projectTables returns the servers that Claude Code keeps for single projects.
func projectTables(projects *node) (tables []table) {
	for _, project := range projects.children {
		servers := project.get("mcpServers")
		if servers.kind == null {
			continue
		}
		disabled := map[string]bool{}
		for _, name := range slices.Concat(project.get("disabledMcpServers").children, project.get("disabledMcpjsonServers").children) {
			disabled[name.text] = true
		}
		tables = append(tables, table{servers, project.name, " (" + project.name + ")", disabled})
	}
	return tables
}

// passwordInputs returns the ids of the inputs that VS Code hides as they are typed.
func passwordInputs(root *node) map[string]bool {
	ids := map[string]bool{}
	for _, inputs := range []*node{root.get("inputs"), root.get("mcp.inputs"), root.get("mcp").get("inputs")} {
		for _, input := range inputs.children {
			ids[input.get("id").text] = input.get("password").text == "true"
		}
	}
	return ids
}

// isComment knows the members that people add where JSON allows no comments.
func isComment(n *node) bool {
	return n.kind != object && (strings.IndexAny(n.name, "/_$#") == 0 || n.name == "comment")
}

// projectOf returns the folder of the project that a config belongs to, or ""
// for a user's own config.
func projectOf(path string) string {
	folder := folderOf(path)
	if filepath.Base(path) == ".mcp.json" || filepath.Ext(path) == ".code-workspace" {
		return folder
	}
	home, _ := os.UserHomeDir()
	clientFolders := []string{".vscode", ".cursor", ".zed", ".codex", ".claude", ".gemini", ".roo"}
	if parent := filepath.Dir(folder); parent != filepath.Clean(home) && slices.Contains(clientFolders, filepath.Base(folder)) {
		return parent
	}
	return ""
}

func folderOf(path string) string {
	if absolute, err := filepath.Abs(path); err == nil {
		path = absolute
	}
	return filepath.Dir(path)
}
