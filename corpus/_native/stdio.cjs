// Serves tools over MCP on stdio. An argument is required unless it has a default.
const readline = require('node:readline');

function describe([name, { description, input = {} }]) {
  const required = Object.keys(input).filter((key) => !('default' in input[key]));
  return { name, description, inputSchema: { type: 'object', properties: input, required } };
}

async function call({ input = {}, run }, given = {}) {
  try {
    const args = {};
    for (const [key, schema] of Object.entries(input)) {
      args[key] = given[key] ?? schema.default;
      if (args[key] === undefined) throw new Error(`${key} is required`);
    }
    const value = await run(args);
    return { content: [{ type: 'text', text: typeof value === 'string' ? value : JSON.stringify(value, null, 2) }] };
  } catch (error) {
    return { content: [{ type: 'text', text: error.message }], isError: true };
  }
}

exports.serve = function serve(serverInfo, tools) {
  async function answer({ method, params }) {
    if (method === 'initialize') return { result: { protocolVersion: '2025-06-18', capabilities: { tools: {} }, serverInfo } };
    if (method === 'ping') return { result: {} };
    if (method === 'tools/list') return { result: { tools: Object.entries(tools).map(describe) } };
    if (method !== 'tools/call') return { error: { code: -32601, message: 'Method not found' } };
    if (!Object.hasOwn(tools, params?.name)) return { error: { code: -32602, message: 'Unknown tool' } };
    return { result: await call(tools[params.name], params.arguments) };
  }

  readline.createInterface({ input: process.stdin }).on('line', async (line) => {
    let message;
    try {
      message = JSON.parse(line);
    } catch {
      return;
    }
    if (message?.id !== undefined) console.log(JSON.stringify({ jsonrpc: '2.0', id: message.id, ...(await answer(message)) }));
  });
};
