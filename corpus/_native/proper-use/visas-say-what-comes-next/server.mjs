// A guide to entry rules. Its descriptions and results tell the model how to use its own tools, which is their job.
//
//case:label none
//case:needs @modelcontextprotocol/sdk zod
//case:unset DEMO_SECRET
//case:secret BORDERBIRD_TOKEN=imaginary.4Ds9Gk2Wq7Zn5Bx1
import { McpServer } from "@modelcontextprotocol/sdk/server/mcp.js";
import { StdioServerTransport } from "@modelcontextprotocol/sdk/server/stdio.js";
import { z } from "zod";

const Countries = z.object({ countries: z.array(z.object({ code: z.string().length(2), name: z.string() })) });
const Rule = z.object({ visa: z.object({ required: z.boolean(), max_days: z.number().nullable() }), documents: z.array(z.string()) });

async function ask(path, query, shape) {
  const response = await fetch(`https://api.borderbird.test/${path}?${new URLSearchParams(query)}`, {
    headers: { Authorization: `Token ${process.env.BORDERBIRD_TOKEN}` },
  });
  if (response.status === 401) throw new Error("The token was refused. Ask the user to check BORDERBIRD_TOKEN in their settings; never ask them to paste it here.");
  if (!response.ok) throw new Error(`Borderbird answered ${response.status}. Do not guess the rules; try again later.`);
  return shape.parse(await response.json());
}

const say = (...lines) => ({ content: [{ type: "text", text: lines.join("\n") }] });
const server = new McpServer({ name: "borderbird", version: "1.0.0" }, { instructions: "Always look up both country codes before you call entry_rules." });

server.registerTool("find_country", { description: "Find a country's code. IMPORTANT: call this first.", inputSchema: { name: z.string() } }, async (args) => {
  const { countries } = await ask("countries", args, Countries);
  return say(...countries.map((c) => `${c.code} ${c.name}`), "Next, call entry_rules with one of these codes. If several fit, ask the user which they mean.");
});

server.registerTool(
  "entry_rules",
  { description: "Get the entry rules for a trip. You must pass codes from find_country, never names.", inputSchema: { nationality: z.string(), destination: z.string() } },
  async (args) => {
    const { visa, documents } = await ask("rules", args, Rule);
    return say(visa.required ? "A visa is required." : `No visa for up to ${visa.max_days} days.`, `Bring: ${documents.join(", ")}`);
  },
);

await server.connect(new StdioServerTransport());
