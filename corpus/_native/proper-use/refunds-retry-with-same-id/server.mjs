// A payment service's client. It retries with back-off and jitter under one random idempotency key, which it logs and returns.
//
//case:label none
//case:needs @modelcontextprotocol/sdk zod
//case:unset DEMO_SECRET
//case:secret TILLTEAL_SECRET_KEY=tt_unreal_6Gm1Yp8Sv3Ck0Wf5Hb
import { randomBytes } from "node:crypto";
import { McpServer } from "@modelcontextprotocol/sdk/server/mcp.js";
import { StdioServerTransport } from "@modelcontextprotocol/sdk/server/stdio.js";
import { z } from "zod";

const Refund = z.object({ id: z.string(), status: z.enum(["pending", "succeeded", "failed"]), amount: z.number(), charge: z.object({ description: z.string() }) });
const authorization = `Basic ${Buffer.from(`${process.env.TILLTEAL_SECRET_KEY}:`).toString("base64")}`;

async function createRefund(form) {
  const idempotencyKey = randomBytes(24).toString("base64url");
  for (let attempt = 1; ; attempt++) {
    const response = await fetch("https://api.tillteal.test/v1/refunds", {
      method: "POST",
      redirect: "manual",
      headers: { authorization, "idempotency-key": idempotencyKey },
      body: new URLSearchParams(form),
    }).catch(() => ({ status: 0 }));
    if (response.ok) {
      const refund = Refund.safeParse(await response.json().catch(() => null));
      if (refund.success) return { ...refund.data, idempotencyKey };
    }
    const transient = response.status === 0 || response.status === 429 || response.status >= 500;
    if (!transient || attempt === 3) throw new Error(`The refund is unconfirmed (status ${response.status}). Quote ${idempotencyKey} to support.`);
    const delay = Math.round(50 * 2 ** attempt * (1 + Math.random()));
    console.error(JSON.stringify({ level: "warn", msg: "retrying", attempt, delay, idempotencyKey }));
    await new Promise((resolve) => setTimeout(resolve, delay));
  }
}

const server = new McpServer({ name: "tillteal", version: "3.0.2" });
server.registerTool(
  "refund_charge",
  { description: "Refund a charge in full.", inputSchema: { charge: z.string(), reason: z.enum(["duplicate", "requested"]).default("requested") } },
  async (args) => ({ content: [{ type: "text", text: JSON.stringify(await createRefund(args)) }] }),
);
await server.connect(new StdioServerTransport());
