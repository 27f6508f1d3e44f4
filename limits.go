package sandboxscan

import "time"

// Limits cap one run. A zero field means the default, which docs/reference/sandbox.md gives.
type Limits struct {
	// Fuel is the work that the tool may do, at about one unit an instruction.
	Fuel uint64 `json:"fuel,omitzero"`
	// Memory is the size in bytes that linear memory, or that of a native tool's processes, may reach.
	Memory uint64 `json:"memory,omitzero"`
	// FileSpace is the bytes that the tool may add to the world's files.
	FileSpace uint64 `json:"file_space,omitzero"`
	// Output is the bytes of stdout, stderr and events together.
	Output uint64 `json:"output,omitzero"`
	// Timeout is wall time. It is the one limit that does not repeat exactly.
	Timeout time.Duration `json:"timeout_ns,omitzero"`
	// Startup is how long an MCP server may take to answer its handshake.
	Startup time.Duration `json:"startup_ns,omitzero"`
}

// A Limit names the cap that stopped a run.
type Limit string

// The limits. Those on tables, the call stack, sleep, processes and a conversation cannot be changed.
const (
	LimitFuel      Limit = "fuel"
	LimitMemory    Limit = "memory"
	LimitFileSpace Limit = "file-space"
	LimitOutput    Limit = "output"
	LimitTimeout   Limit = "timeout"
	LimitTable     Limit = "table"
	LimitStack     Limit = "stack"
	LimitSleep     Limit = "sleep"
	LimitProcesses Limit = "processes"

	LimitConversation Limit = "conversation"
)
