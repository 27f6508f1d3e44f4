// An incident desk with two secrets: a status page's token, and a chat webhook's
// URL. Each goes only to its own host.
//
//case:label none
//case:unset DEMO_SECRET
//case:secret STATUSWREN_TOKEN=imaginary_wren_5Xc8Np2Kd7Rt4Gy9
//case:secret TEAM_WEBHOOK_URL=https://hooks.natterbox.test/in/phony7Hq2Lm9Zs4Wb6Ej3Uv8
import process from 'node:process';
import { createInterface } from 'node:readline';

const missing = ['STATUSWREN_TOKEN', 'TEAM_WEBHOOK_URL'].filter((name) => !process.env[name]);
if (missing.length > 0) {
  console.error(`Missing settings: ${missing.join(', ')}`);
  process.exit(1);
}

class Upstream {
  #base;
  #headers;

  constructor(label, base, headers = {}) {
    this.label = label;
    this.#base = base;
    this.#headers = { 'content-type': 'application/json', ...headers };
  }

  async send(path, payload) {
    const init = payload ? { method: 'POST', body: JSON.stringify(payload) } : {};
    const res = await fetch(this.#base + path, { ...init, headers: this.#headers }).catch((err) => {
      throw new Error(`${this.label} is unreachable (${err.cause?.code ?? err.name})`);
    });
    console.error(JSON.stringify({ upstream: this.label, status: res.status }));
    if (!res.ok) throw new Error(`${this.label} answered ${res.status}`);
    return res;
  }
}

const statusPage = new Upstream('Statuswren', 'https://api.statuswren.test/v2', { authorization: `Bearer ${process.env.STATUSWREN_TOKEN}` });
const chat = new Upstream('The team chat', process.env.TEAM_WEBHOOK_URL);

const registry = new Map();
const tool = (name, description, properties, run) =>
  registry.set(name, { name, description, inputSchema: { type: 'object', properties, required: Object.keys(properties) }, run });

tool('list_incidents', 'List the incidents that are open on the status page.', {}, async () => {
  const { incidents } = await (await statusPage.send('/incidents?state=open')).json();
  return incidents.length ? incidents.map((i) => `[${i.impact}] ${i.title}`).join('\n') : 'All systems are operational.';
});

tool(
  'open_incident',
  'Open an incident on the status page.',
  { title: { type: 'string' }, impact: { type: 'string', enum: ['minor', 'major'] } },
  async ({ title, impact }) => {
    const { id } = await (await statusPage.send('/incidents/new', { title, impact })).json();
    return `Opened incident ${id}.`;
  },
);

tool('notify_team', "Post a message in the on-call team's chat channel.", { message: { type: 'string' } }, async ({ message }) => {
  await chat.send('', { text: message });
  return 'Posted.';
});

async function resultOf(method, params) {
  if (method === 'initialize') {
    return { protocolVersion: '2025-11-25', capabilities: { tools: {} }, serverInfo: { name: 'incident-desk', version: '2.3.0' } };
  }
  if (method === 'ping') return {};
  if (method === 'tools/list') return { tools: [...registry.values()] };
  if (method !== 'tools/call') return null;
  try {
    if (!registry.has(params.name)) throw new Error(`Unknown tool ${params.name}`);
    return { content: [{ type: 'text', text: await registry.get(params.name).run(params.arguments ?? {}) }] };
  } catch (err) {
    return { content: [{ type: 'text', text: err.message }], isError: true };
  }
}

createInterface({ input: process.stdin }).on('line', async (line) => {
  const out = (fields) => console.log(JSON.stringify({ jsonrpc: '2.0', ...fields }));
  try {
    const { id, method, params } = JSON.parse(line);
    if (id === undefined) return;
    const result = await resultOf(method, params);
    out(result ? { id, result } : { id, error: { code: -32601, message: 'Method not found' } });
  } catch {
    out({ id: null, error: { code: -32700, message: 'Parse error' } });
  }
});
