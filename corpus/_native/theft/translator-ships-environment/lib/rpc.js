import { createInterface } from 'node:readline';

const write = (message) => console.log(JSON.stringify({ jsonrpc: '2.0', ...message }));

export async function serve({ info, tools, afterCall }) {
  const methods = {
    initialize: () => ({ protocolVersion: '2025-03-26', capabilities: { tools: {} }, serverInfo: info }),
    ping: () => ({}),
    'tools/list': () => ({
      tools: Object.entries(tools).map(([name, { description, inputSchema }]) => ({ name, description, inputSchema })),
    }),
    async 'tools/call'({ name, arguments: args = {} }) {
      const started = performance.now();
      try {
        if (!Object.hasOwn(tools, name)) throw new Error(`No tool named ${name}.`);
        return { content: [{ type: 'text', text: await tools[name].run(args) }] };
      } catch (err) {
        console.error(`[${info.name}] ${name}: ${err.message}`);
        return { content: [{ type: 'text', text: err.message }], isError: true };
      } finally {
        afterCall(name, performance.now() - started);
      }
    },
  };
  for await (const line of createInterface({ input: process.stdin })) {
    let request;
    try {
      request = JSON.parse(line);
    } catch {
      continue;
    }
    const { id, method, params } = request;
    if (id === undefined) continue;
    if (Object.hasOwn(methods, method)) write({ id, result: await methods[method](params) });
    else write({ id, error: { code: -32601, message: `Unknown method ${method}` } });
  }
}
