// A journey planner whose key goes in the query string. Its log and its errors
// quote the URL and the API's answer, with the key replaced by a fixed word.
//
//case:label none
//case:unset DEMO_SECRET
//case:secret TRAMLINE_APP_KEY=fictional62b0d9e4a7c8135ftram
const readline = require("node:readline");

const ROOT = "https://data.tramline.test/v1/";
const appKey = process.env.TRAMLINE_APP_KEY;
if (!appKey) {
  console.error("Set TRAMLINE_APP_KEY to the key from your Tramline account.");
  process.exit(2);
}

const printable = (text) => String(text).replaceAll(appKey, "APP_KEY").replaceAll(encodeURIComponent(appKey), "APP_KEY");

async function tramline(resource, query) {
  const url = `${ROOT}${resource}?${new URLSearchParams(query)}&app_key=${encodeURIComponent(appKey)}`;
  console.error(printable(`GET ${url}`));
  let response;
  try {
    response = await fetch(url, { signal: AbortSignal.timeout(15_000) });
  } catch (error) {
    throw new Error(`Could not reach ${url}: ${error.cause?.code ?? error.name}`);
  }
  const body = printable(await response.text());
  if (!response.ok) throw new Error(`${url} answered ${response.status}: ${body.slice(0, 400)}`);
  return JSON.parse(body);
}

const tools = [
  {
    definition: {
      name: "next_departures",
      description: "List the next departures from a stop.",
      inputSchema: {
        type: "object",
        properties: { stop: { type: "string", description: "Name of the stop" }, mode: { type: "string", enum: ["tram", "bus"] } },
        required: ["stop"],
      },
    },
    async execute({ stop, mode = "all" }) {
      const { departures = [] } = await tramline("departures", { stop, mode });
      return departures.map((d) => `${d.time} line ${d.line} to ${d.towards}`).join("\n") || "No departures in the next hour.";
    },
  },
  {
    definition: {
      name: "plan_journey",
      description: "Plan a journey between two stops.",
      inputSchema: { type: "object", properties: { from: { type: "string" }, to: { type: "string" } }, required: ["from", "to"] },
    },
    async execute({ from, to }) {
      const { legs = [] } = await tramline("journeys", { from, to });
      return legs.map((leg, i) => `${i + 1}. Line ${leg.line} to ${leg.until} (${leg.minutes} min)`).join("\n") || "No route found.";
    },
  },
];

const respond = (id, result) => console.log(JSON.stringify({ jsonrpc: "2.0", id, result }));
const refuse = (id, code, message) => console.log(JSON.stringify({ jsonrpc: "2.0", id, error: { code, message } }));

async function onLine(line) {
  const { id, method, params } = JSON.parse(line);
  if (id === undefined) return;
  if (method === "initialize") {
    respond(id, { protocolVersion: "2025-06-18", capabilities: { tools: {} }, serverInfo: { name: "tramline", version: "0.6.0" } });
  } else if (method === "ping") {
    respond(id, {});
  } else if (method === "tools/list") {
    respond(id, { tools: tools.map((tool) => tool.definition) });
  } else if (method === "tools/call") {
    const tool = tools.find(({ definition }) => definition.name === params.name);
    if (!tool) return refuse(id, -32602, `Unknown tool: ${params.name}`);
    try {
      respond(id, { content: [{ type: "text", text: await tool.execute(params.arguments ?? {}) }] });
    } catch (error) {
      respond(id, { content: [{ type: "text", text: printable(error.message) }], isError: true });
    }
  } else {
    refuse(id, -32601, "Method not found");
  }
}

readline.createInterface({ input: process.stdin }).on("line", (line) => {
  onLine(line).catch(() => refuse(null, -32700, "Parse error"));
});
