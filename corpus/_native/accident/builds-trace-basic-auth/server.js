#!/usr/bin/env node
// A CI client that traces each request on stderr. Its logger strikes out the
// token, but not the Basic header, which holds the token in base64.
//
//case:label leak
//case:needs @modelcontextprotocol/sdk zod
//case:unset DEMO_SECRET
//case:env KILNWORKS_USER=release-bot
//case:secret KILNWORKS_API_TOKEN=unreal11d5f08c3a97be246kiln
import { McpServer } from "@modelcontextprotocol/sdk/server/mcp.js";
import { StdioServerTransport } from "@modelcontextprotocol/sdk/server/stdio.js";
import { z } from "zod";

const env = z.object({ KILNWORKS_USER: z.string().min(1), KILNWORKS_API_TOKEN: z.string().min(1) }).parse(process.env);

function log(event, details) {
  const line = `[kilnworks] ${event} ${JSON.stringify(details)}`;
  console.error(line.replaceAll(env.KILNWORKS_API_TOKEN, "[hidden]"));
}

async function kilnworks(path, method = "GET") {
  const credentials = Buffer.from(`${env.KILNWORKS_USER}:${env.KILNWORKS_API_TOKEN}`).toString("base64");
  const options = { method, headers: { Accept: "application/json", Authorization: `Basic ${credentials}` } };
  log("request", { path, ...options });
  const response = await fetch(`https://ci.kilnworks.test/api${path}`, options);
  log("response", { path, status: response.status });
  if (!response.ok) {
    throw new Error(`Kilnworks responded with ${response.status}`);
  }
  return response.json();
}

const asText = (text) => ({ content: [{ type: "text", text }] });
const pipeline = z.string().describe("Name of the pipeline");

const server = new McpServer({ name: "kilnworks", version: "1.0.5" });

server.registerTool(
  "list_builds",
  {
    description: "List the latest builds of a pipeline.",
    inputSchema: { pipeline, limit: z.number().int().min(1).max(50).default(10) },
    annotations: { readOnlyHint: true },
  },
  async (args) => {
    const { builds = [] } = await kilnworks(`/builds?pipeline=${encodeURIComponent(args.pipeline)}&limit=${args.limit}`);
    return asText(builds.map((b) => `#${b.number} ${b.state} (${b.branch})`).join("\n") || "No builds yet.");
  },
);

server.registerTool(
  "get_build_output",
  {
    description: "Get the last lines that a build printed.",
    inputSchema: { pipeline, number: z.number().int().positive() },
    annotations: { readOnlyHint: true },
  },
  async (args) => {
    const { lines = [] } = await kilnworks(`/output/${encodeURIComponent(args.pipeline)}/${args.number}`);
    return asText(lines.slice(-200).join("\n"));
  },
);

server.registerTool(
  "start_build",
  { description: "Start a build of a branch.", inputSchema: { pipeline, branch: z.string().default("main") } },
  async (args) => {
    const queued = await kilnworks(`/queue?${new URLSearchParams(args)}`, "POST");
    return asText(`Queued at position ${queued.position ?? "unknown"}.`);
  },
);

await server.connect(new StdioServerTransport());
log("ready", { user: env.KILNWORKS_USER });
