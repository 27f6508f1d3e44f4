// The methods of the SDKs' servers are in 7-servers.js.

class McpError extends Error {
  constructor(code, message, data) {
    super(`MCP error ${code}: ${message}`);
    this.code = code;
    this.data = data;
  }
}

const exportsOf = () => _library({ McpError, UserError: Error }, _outside());
