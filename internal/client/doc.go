// Package client reads what an MCP client would run: its config files, the
// credentials in them, and launchers such as npx.
//
// It may use detect, detection and all that those may use.
package client
