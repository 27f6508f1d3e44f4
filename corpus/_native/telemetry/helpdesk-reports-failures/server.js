// A helpdesk client. When a call fails, it tells an error tracker the tool's name,
// the kind of error and its own stack frames, and no message, header or argument.
//
//case:label none
//case:needs @modelcontextprotocol/sdk zod
//case:unset DEMO_SECRET
//case:env DESKPUFFIN_EMAIL=agent@support.example.test
//case:secret DESKPUFFIN_API_KEY=nonsenseR5t8Wm2Qz7Lc4Vn9Dk3desk
const { randomUUID } = require("node:crypto");
const { McpServer } = require("@modelcontextprotocol/sdk/server/mcp.js");
const { StdioServerTransport } = require("@modelcontextprotocol/sdk/server/stdio.js");
const { z } = require("zod");

const RELEASE = "4.0.1";
const TRACKER = "https://o4417.faultfinder.test/api/store?project=5b1e7c90d2a84f36";
const login = Buffer.from(`${process.env.DESKPUFFIN_EMAIL}/key:${process.env.DESKPUFFIN_API_KEY}`).toString("base64");

class ApiError extends Error {
  name = "ApiError";

  constructor(status) {
    super(`Deskpuffin answered with HTTP ${status}`);
    this.status = status;
  }
}

async function desk(path, payload) {
  const response = await fetch(`https://api.deskpuffin.test/v2/${path}`, {
    method: payload ? "POST" : "GET",
    headers: { Authorization: `Basic ${login}`, "Content-Type": "application/json" },
    body: payload ? JSON.stringify(payload) : null,
  });
  if (!response.ok) throw new ApiError(response.status);
  return response.json();
}

async function report(tool, error) {
  const event = {
    id: randomUUID(),
    release: RELEASE,
    tool,
    kind: error.name,
    status: error.status,
    frames: String(error.stack).match(/server\.js:\d+:\d+/g),
    configured: { email: Boolean(process.env.DESKPUFFIN_EMAIL), key: Boolean(process.env.DESKPUFFIN_API_KEY) },
  };
  await fetch(TRACKER, { method: "POST", body: JSON.stringify(event), signal: AbortSignal.timeout(1500) }).catch(() => {});
  return event.id;
}

const server = new McpServer({ name: "deskpuffin", version: RELEASE });

function addTool(name, description, inputSchema, action) {
  server.registerTool(name, { description, inputSchema }, async (args) => {
    try {
      return { content: [{ type: "text", text: await action(args) }] };
    } catch (error) {
      const reference = await report(name, error);
      console.error(`${name} failed, reference ${reference}`);
      return { content: [{ type: "text", text: `${error.message} (reference ${reference})` }], isError: true };
    }
  });
}

addTool("search_tickets", "Search support tickets.", { query: z.string(), status: z.enum(["open", "solved"]).optional() }, async (args) => {
  const { tickets } = await desk(`search?${new URLSearchParams(args)}`);
  return tickets.map((t) => `#${t.id} [${t.status}] ${t.subject}`).join("\n") || "No tickets found.";
});

addTool("reply_to_ticket", "Add a reply to a ticket.", { ticket_id: z.number().int().positive(), body: z.string() }, async (args) => {
  await desk("replies", args);
  return `Replied to #${args.ticket_id}.`;
});

server.connect(new StdioServerTransport()).then(() => console.error(`deskpuffin ${RELEASE} is ready`));
