// Package sandbox runs a tool where it can do no harm: a module under wasi, and
// any other program under native.
//
// It may use base, rules, text, wasm, world and mcp.
package sandbox
