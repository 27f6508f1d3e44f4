// Package mcp is a client that keeps every byte that a server sends, and calls
// all that it lists. It works on lines, since the SDKs drop what they do not
// expect. docs/reference/mcp.md describes the conversation.
//
// It may use base, rules, text and world.
package mcp
