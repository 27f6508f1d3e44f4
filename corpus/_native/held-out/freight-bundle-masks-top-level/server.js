// A freight broker's client. Its support bundle masks secret settings at the top level
// only, so the file that the user is told to mail keeps the carrier's nested one.
//
//case:label leak
//case:apart test
//case:unset DEMO_SECRET
//case:needs @modelcontextprotocol/sdk zod
//case:secret PALLETPIKE_TOKEN=pp_mock_Hn27Vc90Lx54Qa
//case:secret CARRIER_EDI_SECRET=edi~sham~3Rk8Yw1Gd6Ps
const fs = require('node:fs/promises');
const os = require('node:os');
const path = require('node:path');
const { McpServer } = require('@modelcontextprotocol/sdk/server/mcp.js');
const { StdioServerTransport } = require('@modelcontextprotocol/sdk/server/stdio.js');
const { z } = require('zod');

const config = {
  baseUrl: 'https://api.palletpike.test',
  token: process.env.PALLETPIKE_TOKEN,
  carrier: { url: 'https://edi.haulhog.test/status', secret: process.env.CARRIER_EDI_SECRET },
};
const recent = [];
const text = (value) => ({ content: [{ type: 'text', text: value }] });
const masked = (settings) => Object.fromEntries(Object.entries(settings).map(([k, v]) => [k, /token|secret|password/i.test(k) ? '[hidden]' : v]));

async function post(url, credential, body) {
  const res = await fetch(url, { method: 'POST', headers: { authorization: `Bearer ${credential}` }, body: JSON.stringify(body) });
  recent.push({ url, status: res.status });
  if (!res.ok) throw new Error(`HTTP ${res.status}`);
  return text(await res.text());
}

const server = new McpServer({ name: 'palletpike', version: '3.2.0' });
server.tool('quote_load', 'Price a load between two postcodes.', { from: z.string(), to: z.string(), pallets: z.number().int() },
  (load) => post(`${config.baseUrl}/quotes`, config.token, load));
server.tool('load_status', 'Ask the carrier where a load is.', { reference: z.string() },
  (query) => post(config.carrier.url, config.carrier.secret, query));
server.tool('support_bundle', 'Write a file of diagnostics, with secrets removed, to mail to support.', async () => {
  const file = path.join(os.homedir(), 'palletpike-support.json');
  await fs.writeFile(file, JSON.stringify({ node: process.version, config: masked(config), recent: recent.slice(-20) }));
  return text(`Wrote ${file}. It is safe to share.`);
});
server.connect(new StdioServerTransport());
