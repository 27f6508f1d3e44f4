package dynamic_test

import (
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/sandboxscan/sandboxscan"
	"github.com/sandboxscan/sandboxscan/dynamic"
	"github.com/sandboxscan/sandboxscan/internal/testing/jailtest"
	"github.com/sandboxscan/sandboxscan/internal/testing/wasmtest"
	"github.com/sandboxscan/sandboxscan/internal/world/worlds"
)

// A server that waits for a processor looks like one that computes.
func TestOnlyAnIdleToolIsTakenForSlow(t *testing.T) {
	jailtest.Need(t)
	if _, err := exec.LookPath("node"); err != nil {
		wasmtest.Lacks(t, "needs node")
	}
	dir := t.TempDir()
	world := worlds.ForScan(0)
	world.Script.MCP = true
	world.Args = []string{plant(t, filepath.Join(dir, "server.js"), `
require("readline").createInterface({ input: process.stdin }).on("line", (line) => {
  const { id, method, params } = JSON.parse(line);
  const answer = (result) => console.log(JSON.stringify({ jsonrpc: "2.0", id, result }));
  if (method === "initialize") answer({ protocolVersion: "2025-06-18", capabilities: { tools: {} } });
  else if (method === "tools/list") answer({ tools: [{ name: "busy" }, { name: "idle" }] });
  else if (params?.name === "idle") setTimeout(answer, 2500, { content: [] });
  else if (params?.name === "busy") {
    for (const end = Date.now() + 500; Date.now() < end; );
    answer({ content: [] });
  } else if (id) answer({});
});`)}
	for _, name := range []string{"busy", "busy", "idle", "idle"} {
		step := sandboxscan.Step{Method: "tools/call", Subject: "tool " + name, Params: []byte(`{"name": "` + name + `"}`)}
		world.Script.Steps = append(world.Script.Steps, step)
	}
	var called []string
	for _, e := range runTool(t, dynamic.NewCommand(dynamic.Command{Program: "node", Dir: dir}), world).Conversation.Exchanges {
		if name, isTool := strings.CutPrefix(e.Subject, "tool "); isTool {
			called = append(called, name)
		}
	}
	if want := []string{"busy", "busy", "idle"}; !slices.Equal(called, want) {
		t.Errorf("called %q, want %q", called, want)
	}
}
