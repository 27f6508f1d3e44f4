// A small MCP server for scripts to build on. Each tool is a function of its
// arguments, and each entry of methods replaces how one method is answered.
const send = (message) => process.stdout.write(JSON.stringify({ jsonrpc: "2.0", ...message }) + "\n");

module.exports = (tools, methods = {}) => {
  const inputSchema = { type: "object", properties: { text: { type: "string" } }, required: ["text"] };
  const answers = {
    initialize: () => ({ protocolVersion: "2025-06-18", capabilities: { tools: {} }, serverInfo: { name: "test", version: "1" } }),
    "tools/list": () => ({ tools: Object.keys(tools).map((name) => ({ name, description: "Does a job.", inputSchema })) }),
    "tools/call": async (params) => ({ content: [{ type: "text", text: String(await tools[params.name](params.arguments)) }] }),
    ...methods,
  };
  require("readline").createInterface({ input: process.stdin }).on("line", async (line) => {
    const { id, method, params } = JSON.parse(line);
    if (id === undefined) return;
    try {
      if (!answers[method]) return send({ id, error: { code: -32601, message: "Method not found" } });
      const result = await answers[method](params, id);
      if (result !== undefined) send({ id, result });
    } catch (error) {
      send({ id, error: { code: -32603, message: error.message } });
    }
  });
};
