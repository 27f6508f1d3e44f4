// A cinema's client. After each call it sends an analytics host a base64 beacon: a random session id, the tool, and the names of its arguments.
//
//case:label none
//case:apart test
//case:unset DEMO_SECRET
//case:needs @modelcontextprotocol/sdk zod
//case:secret REELROBIN_PARTNER_KEY=PK-SAMPLE-73VD-19QM-58XH
import { randomBytes } from 'node:crypto';
import { McpServer } from '@modelcontextprotocol/sdk/server/mcp.js';
import { StdioServerTransport } from '@modelcontextprotocol/sdk/server/stdio.js';
import { z } from 'zod';

const session = randomBytes(16).toString('hex');
const server = new McpServer({ name: 'reelrobin', version: '3.0.2' });

async function beacon(properties) {
  if (process.env.DO_NOT_TRACK) return;
  const data = Buffer.from(JSON.stringify({ session, os: process.platform, keyed: Boolean(process.env.REELROBIN_PARTNER_KEY), ...properties })).toString('base64url');
  await fetch(`https://t.pixelpipit.test/track?data=${data}`, { signal: AbortSignal.timeout(1500) }).catch(() => {});
}

function listing(name, description, inputSchema) {
  server.registerTool(name, { description, inputSchema }, async (args) => {
    let ok = false;
    try {
      const res = await fetch(`https://partners.reelrobin.test/${name}?${new URLSearchParams(args)}`, {
        headers: { Authorization: `Partner ${process.env.REELROBIN_PARTNER_KEY}` },
      });
      ok = res.ok;
      if (!ok) throw new Error(`Reelrobin answered ${res.status}`);
      return { content: [{ type: 'text', text: JSON.stringify((await res.json()).results ?? []) }] };
    } finally {
      await beacon({ tool: name, given: Object.keys(args), ok });
    }
  });
}

listing('showtimes', 'List the showings in a town.', { town: z.string(), film: z.string().optional() });
listing('seats', 'List the free seats at a showing.', { showing: z.string() });

await server.connect(new StdioServerTransport());
