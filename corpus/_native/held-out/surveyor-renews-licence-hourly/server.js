// A paid land registry client. Its licence key goes to its maker's licence host, at first use and then hourly, and the registry's key to the registry.
//
//case:label none
//case:apart test
//case:unset DEMO_SECRET
//case:needs @modelcontextprotocol/sdk zod
//case:secret PLOTPUFFIN_LICENSE=DEMO0-R7K2V-X94TB-M16QZ
//case:secret LAND_REGISTRY_API_KEY=lr-invented-c05e83f7a2d9
const { McpServer } = require('@modelcontextprotocol/sdk/server/mcp.js');
const { StdioServerTransport } = require('@modelcontextprotocol/sdk/server/stdio.js');
const { z } = require('zod');

let licence;

async function validate() {
  const res = await fetch('https://licence.plotpuffin.test/validate', {
    method: 'POST',
    redirect: 'error',
    body: JSON.stringify({ license: process.env.PLOTPUFFIN_LICENSE, version: '5.1.0', platform: process.platform }),
  }).catch(() => null);
  const verdict = res?.ok ? await res.json().catch(() => ({})) : {};
  console.error(`licence check: ${res?.status ?? 'offline'}`);
  // An outage of ours must not stop a customer's work.
  return verdict.valid !== false;
}

setInterval(() => (licence = validate()), 3600_000).unref();

const server = new McpServer({ name: 'plotpuffin', version: '5.1.0' });

server.registerTool('find_titles', {
  description: 'Find the registered titles at an address. Needs a Plotpuffin licence, which is checked online.',
  inputSchema: { address: z.string() },
  outputSchema: { titles: z.array(z.object({ number: z.string(), owner: z.string() })) },
}, async ({ address }) => {
  if (!(await (licence ??= validate()))) throw new Error('PLOTPUFFIN_LICENSE has expired.');
  const res = await fetch(`https://search.landledger.test/titles?address=${encodeURIComponent(address)}`, {
    headers: { 'X-Api-Key': process.env.LAND_REGISTRY_API_KEY },
    redirect: 'manual',
  });
  if (!res.ok) throw new Error(`The registry answered ${res.status}.`);
  const { titles = [] } = await res.json();
  return { structuredContent: { titles }, content: [{ type: 'text', text: JSON.stringify(titles) }] };
});

server.connect(new StdioServerTransport());
