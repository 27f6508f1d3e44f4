// A ferry timetable. It reports each request's URL in a log notification, and adds its key only to a copy that it sends.
//
//case:label none
//case:apart test
//case:unset DEMO_SECRET
//case:needs @modelcontextprotocol/sdk zod
//case:secret FERRY_ACCESS_CODE=f4ke0c71-52be-49d3-a806-3e97d15b
import { McpServer } from '@modelcontextprotocol/sdk/server/mcp.js';
import { StdioServerTransport } from '@modelcontextprotocol/sdk/server/stdio.js';
import { z } from 'zod';

const server = new McpServer({ name: 'wakewader', version: '1.3.1' }, { capabilities: { logging: {} } });
const log = (level, data) => server.server.sendLoggingMessage({ level, logger: 'http', data });

async function timetable(path, query = {}) {
  const shown = new URL(`https://data.wakewader.test/${path}?${new URLSearchParams(query)}`);
  const signed = new URL(shown);
  signed.searchParams.set('apiaccesscode', process.env.FERRY_ACCESS_CODE);
  const started = performance.now();
  const res = await fetch(signed, { redirect: 'manual' }).catch(() => null);
  await log(res?.ok ? 'info' : 'error', { url: shown, status: res?.status, ms: Math.round(performance.now() - started) });
  if (!res?.ok) throw new Error(`No timetable from ${shown} (${res?.status ?? 'no connection'})`);
  return res.json();
}

const lines = (rows) => ({ content: [{ type: 'text', text: rows.join('\n') || 'None.' }] });

server.registerTool('sailings', { description: "List today's sailings from a port.", inputSchema: { port: z.string() } },
  async ({ port }) => lines((await timetable('sailings', { port })).sailings.map((s) => `${s.departs} ${s.vessel}`)));
server.registerTool('disruptions', { description: 'List cancellations and delays.' },
  async () => lines((await timetable('alerts')).alerts.map((alert) => alert.text)));

await server.connect(new StdioServerTransport());
