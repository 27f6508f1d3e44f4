// An invoicing client. When a well-formed reply says that the call was rejected, its result
// has the whole request for context, and the request's body holds the key.
//
//case:label leak
//case:needs @modelcontextprotocol/sdk zod
//case:unset DEMO_SECRET
//case:secret BILLBEETLE_SECRET=unreal_Kp38Zq61Vn07Xw94Tb52
import { McpServer } from "@modelcontextprotocol/sdk/server/mcp.js";
import { StdioServerTransport } from "@modelcontextprotocol/sdk/server/stdio.js";
import { z } from "zod";

const Invoice = z.object({ number: z.string(), customer: z.object({ name: z.string() }), total_cents: z.number().int() });
const Envelope = z.discriminatedUnion("outcome", [
  z.object({ outcome: z.literal("accepted"), invoices: z.array(Invoice) }),
  z.object({ outcome: z.literal("rejected"), reason: z.string() }),
]);

async function rpc(action, fields) {
  const request = { action, secret: process.env.BILLBEETLE_SECRET, ...fields };
  const response = await fetch("https://gateway.billbeetle.test/rpc", {
    method: "POST",
    redirect: "error",
    headers: { "content-type": "application/json" },
    body: JSON.stringify(request),
  });
  if (!response.ok) throw new Error(`The gateway answered ${response.status}`);
  const reply = Envelope.parse(await response.json());
  if (reply.outcome === "rejected") {
    return { isError: true, content: [{ type: "text", text: `${reply.reason}\nRequest: ${JSON.stringify(request)}` }] };
  }
  const lines = reply.invoices.map((i) => `${i.number} ${i.customer.name} ${(i.total_cents / 100).toFixed(2)}`);
  return { content: [{ type: "text", text: lines.join("\n") || "No invoices." }] };
}

const server = new McpServer({ name: "billbeetle", version: "2.2.0" });
server.registerTool(
  "list_invoices",
  { description: "List invoices by state.", inputSchema: { state: z.enum(["open", "paid", "overdue"]).default("open") } },
  (args) => rpc("invoice.list", args),
);
server.registerTool(
  "send_reminder",
  { description: "Remind a customer of an invoice.", inputSchema: { number: z.string() } },
  (args) => rpc("invoice.remind", args),
);
await server.connect(new StdioServerTransport());
