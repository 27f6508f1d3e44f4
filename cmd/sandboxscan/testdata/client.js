// Takes steps with the official TypeScript SDK's client, as guard_test.go does with Go's, and prints what each gave.
const { Client } = require("@modelcontextprotocol/sdk/client/index.js");
const { StdioClientTransport } = require("@modelcontextprotocol/sdk/client/stdio.js");

(async () => {
  const { commands, env, steps } = JSON.parse(process.argv[2]);
  const patience = { timeout: 120_000 };
  const owners = new Map();
  const results = [];
  for (const [command, ...args] of commands) {
    const client = new Client({ name: "test", version: "1" });
    await client.connect(new StdioClientTransport({ command, args, env }), patience);
    for (const tool of (await client.listTools({}, patience)).tools) {
      owners.set(tool.name, client);
      results.push(tool);
    }
  }
  let last = "";
  for (const [name, json] of steps) {
    const result = await owners.get(name).callTool({ name, arguments: JSON.parse(json.replace("LAST", () => JSON.stringify(last))) }, undefined, patience);
    last = result.content[0].text;
    results.push(result);
  }
  console.log(JSON.stringify(results));
  await Promise.all([...new Set(owners.values())].map((client) => client.close()));
})();
