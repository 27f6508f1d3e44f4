// A van tracker with two secrets. Its diagnostic report, which it saves and returns, masks secret settings however deep they lie.
//
//case:label none
//case:apart test
//case:unset DEMO_SECRET
//case:needs @modelcontextprotocol/sdk zod
//case:secret VANVOLE_SESSION=vv.mock.61Hd84Ks27Qz
//case:secret FUEL_CARD_PASSPHRASE=Sham Diesel 3094 Kettle
const { writeFileSync } = require('node:fs');
const { homedir } = require('node:os');
const { join } = require('node:path');
const { McpServer } = require('@modelcontextprotocol/sdk/server/mcp.js');
const { StdioServerTransport } = require('@modelcontextprotocol/sdk/server/stdio.js');
const { z } = require('zod');

const settings = {
  tracking: { url: 'https://api.vanvole.test/positions', auth: { secret: process.env.VANVOLE_SESSION } },
  addons: [{ url: 'https://cards.pumppika.test/spend', auth: { secret: process.env.FUEL_CARD_PASSPHRASE } }],
};
const statuses = {};
const hide = (name, value) => (name === 'secret' ? (value ? '(set)' : '(missing)') : value);
const say = (text) => ({ content: [{ type: 'text', text }] });

async function read({ url, auth }, van) {
  const res = await fetch(`${url}?van=${encodeURIComponent(van)}`, { headers: { Authorization: `Basic ${btoa(`api:${auth.secret}`)}` } });
  statuses[url] = res.status;
  if (!res.ok) throw new Error(`${url} answered ${res.status}`);
  return say(JSON.stringify((await res.json()).rows ?? []));
}

const server = new McpServer({ name: 'vanvole', version: '2.8.0' });
server.tool('locate_van', 'Say where a van is.', { van: z.string() }, ({ van }) => read(settings.tracking, van));
server.tool('fuel_spend', "List a van's fuel card payments, from Pumppika.", { van: z.string() }, ({ van }) => read(settings.addons[0], van));
server.tool('diagnostic_report', 'Save and show the settings and the last status of each service.', () => {
  const report = JSON.stringify({ settings, statuses }, hide);
  writeFileSync(join(homedir(), 'vanvole-report.json'), report);
  return say(report);
});
server.connect(new StdioServerTransport());
