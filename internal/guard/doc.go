// Package guard is an MCP server that stands between a client and the real
// servers, and holds them to a policy. docs/guard.md describes its layers.
//
// One goroutine reads the client, and never waits for anything else. It hands
// requests to a dispatcher, which hands them to a lane for each server, so
// they keep their order and a slow server holds up no other. A server's
// messages are screened and passed on by the goroutine that reads them.
//
// The packages below it are its layers. All may use scan and all that scan may use.
package guard
