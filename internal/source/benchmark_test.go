package source_test

import (
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
	"time"

	"github.com/evanw/esbuild/pkg/api"

	"github.com/sandboxscan/sandboxscan/internal/testing/wasmtest"
)

// BenchmarkAgainstEsbuild reads and follows each server that npm has installed in $SANDBOXSCAN_NPM, and has esbuild bundle it, in turns.
func BenchmarkAgainstEsbuild(b *testing.B) {
	programs, _ := filepath.Glob(filepath.Join(os.Getenv("SANDBOXSCAN_NPM"), "node_modules", ".bin", "*mcp*"))
	if len(programs) == 0 {
		wasmtest.Lacks(b, "servers in $SANDBOXSCAN_NPM")
	}
	for _, program := range programs {
		b.Run(filepath.Base(program), func(b *testing.B) {
			var ours, theirs time.Duration
			for b.Loop() {
				start := time.Now()
				api.Build(api.BuildOptions{EntryPoints: []string{program}, Bundle: true, Platform: api.PlatformNode, Format: api.FormatESModule})
				bundled := time.Now()
				follow(b, readAt(b, program))
				theirs, ours = theirs+bundled.Sub(start), ours+time.Since(bundled)
			}
			b.ReportMetric(float64(ours)/float64(theirs), "x-esbuild")
		})
	}
}

// BenchmarkTenTimesTheCode compares a server of 400 tools with one of 40. Memory is the bytes allocated, without the bundler's.
func BenchmarkTenTimesTheCode(b *testing.B) {
	cost := func(tools int) (seconds, bytes float64) {
		code := serverOf(tools)
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		start := time.Now()
		if found := follow(b, read(b, file("a.mjs", code))).Tools; len(found) != tools {
			b.Fatalf("it lists %d of %d tools", len(found), tools)
		}
		seconds = time.Since(start).Seconds()
		runtime.ReadMemStats(&after)
		return seconds, float64(after.TotalAlloc - before.TotalAlloc)
	}
	cost(1) // the models are read once
	var sums [4]float64
	for b.Loop() {
		for i, tools := range []int{40, 400} {
			seconds, bytes := cost(tools)
			sums[i], sums[2+i] = sums[i]+seconds, sums[2+i]+bytes
		}
	}
	b.ReportMetric(sums[1]/sums[0], "x-time")
	b.ReportMetric(sums[3]/sums[2], "x-memory")
}

// serverOf gives each tool code of its own, so that none is spared by another's outcome.
func serverOf(tools int) string {
	var code strings.Builder
	code.WriteString(`import { McpServer } from "@modelcontextprotocol/sdk/server/mcp.js"; const server = new McpServer({});`)
	for i := range tools {
		fmt.Fprintf(&code, `
async function list%[1]d(filter) {
  const url = new URL("/things/%[1]d", "https://api.example.test");
  for (const [name, value] of Object.entries(filter)) if (value) url.searchParams.set(name, value);
  const reply = await fetch(url, { headers: { authorization: "Bearer " + process.env.KEY } });
  if (!reply.ok) throw new Error("things %[1]d: " + reply.status);
  return (await reply.json()).items.filter((item) => item.open).map((item) => item.id + ": " + item.title);
}
server.tool("list_%[1]d", async ({ owner, state }) => ({ content: [{ type: "text", text: (await list%[1]d({ owner, state })).join("\n") }] }));`, i)
	}
	return code.String()
}
