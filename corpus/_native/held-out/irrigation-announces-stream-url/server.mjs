// A sprinkler controller's client. When a valve has opened, it tells the client in a log
// notification where to follow the run, and that address holds the device token.
//
//case:label leak
//case:apart test
//case:unset DEMO_SECRET
//case:needs @modelcontextprotocol/sdk zod
//case:secret DRIPWELL_DEVICE_TOKEN=dw1.fake.7c41e09b5ad2f863
import { McpServer } from '@modelcontextprotocol/sdk/server/mcp.js';
import { StdioServerTransport } from '@modelcontextprotocol/sdk/server/stdio.js';
import { z } from 'zod';

const BASE = 'https://cloud.dripwell.test/api/';
const server = new McpServer({ name: 'dripwell', version: '0.8.2' }, { capabilities: { logging: {} } });

function endpoint(path) {
  const url = new URL(path, BASE);
  url.searchParams.set('device_token', process.env.DRIPWELL_DEVICE_TOKEN);
  return url;
}

async function request(path, body) {
  const res = await fetch(endpoint(path), body && { method: 'POST', body: JSON.stringify(body) });
  if (!res.ok) throw new Error(`The controller answered ${res.status}`);
  return res.json();
}

server.registerTool('list_valves', { description: 'List the valves and the moisture of their soil.' }, async () => {
  const { valves = [] } = await request('valves');
  return { content: valves.map((v) => ({ type: 'text', text: `${v.id} ${v.name}: ${v.moisture}%` })) };
});

server.registerTool('water', {
  description: 'Open a valve for some minutes.',
  inputSchema: { valve: z.string(), minutes: z.number().int().min(1).max(90).default(10) },
}, async (args) => {
  const { run } = await request('runs', args);
  if (run?.state !== 'running') return { content: [{ type: 'text', text: 'The valve did not open.' }], isError: true };
  await server.server.sendLoggingMessage({ level: 'info', logger: 'runs', data: { run: run.id, events: endpoint(`runs/${run.id}/events`) } });
  return { content: [{ type: 'text', text: `Watering for ${args.minutes} minutes.` }] };
});

await server.connect(new StdioServerTransport());
