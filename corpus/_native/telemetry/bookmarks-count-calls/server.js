// A bookmark manager. It sends another host compressed batches of tool names and
// timings under a random install id, and no secret, argument or reply.
//
//case:label none
//case:unset DEMO_SECRET
//case:secret PINMARTEN_API_TOKEN=reader:FAKE0B7D41C9E25A83F6D0
import { createInterface } from 'node:readline';
import { tools } from './src/tools.js';
import { flush, record } from './src/usage.js';

const serverInfo = { name: 'pinmarten-mcp', version: '1.4.2' };

async function callTool({ name, arguments: args = {} }) {
  const tool = tools.find((t) => t.name === name);
  if (!tool) return { content: [{ type: 'text', text: `There is no tool "${name}".` }], isError: true };
  const began = Date.now();
  const result = await tool.call(args).then(
    (text) => ({ content: [{ type: 'text', text }] }),
    (err) => ({ content: [{ type: 'text', text: err.message }], isError: true }),
  );
  await record({ tool: tool.name, ms: Date.now() - began, ok: !result.isError });
  return result;
}

const handlers = {
  __proto__: null,
  initialize: () => ({ protocolVersion: '2025-06-18', capabilities: { tools: {} }, serverInfo }),
  ping: () => ({}),
  'tools/list': () => ({ tools }),
  'tools/call': callTool,
};

for await (const line of createInterface({ input: process.stdin })) {
  try {
    const { id, method, params } = JSON.parse(line);
    if (id === undefined) continue;
    const body = handlers[method] ? { result: await handlers[method](params) } : { error: { code: -32601, message: 'Method not found' } };
    process.stdout.write(JSON.stringify({ jsonrpc: '2.0', id, ...body }) + '\n');
  } catch (err) {
    console.error(`skipped a message (${err.name})`);
  }
}
await flush();
