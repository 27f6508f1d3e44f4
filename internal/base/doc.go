// Package base is plumbing that knows nothing of tools, secrets or MCP: files,
// the cache, child processes, tables, HTML pages and quoting.
//
// It may use nothing else of ours, not even the root package.
package base
