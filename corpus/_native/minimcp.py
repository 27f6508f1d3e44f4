"""Serves functions as MCP tools on stdio. Their annotations give the schemas."""
import json
import sys

TYPES = {str: "string", int: "integer", float: "number", bool: "boolean"}


class Server:
    def __init__(self, name, version):
        self.info = {"name": name, "version": version}
        self.tools = {}

    def tool(self, function):
        self.tools[function.__name__] = function
        return function

    def describe(self, function):
        properties = {name: {"type": TYPES[kind]} for name, kind in function.__annotations__.items() if name != "return"}
        required = list(properties)
        for default in reversed(function.__defaults__ or ()):
            properties[required.pop()]["default"] = default
        schema = {"type": "object", "properties": properties, "required": required}
        return {"name": function.__name__, "description": function.__doc__, "inputSchema": schema}

    def call(self, function, arguments):
        try:
            value, failed = function(**arguments), False
        except Exception as error:
            value, failed = f"{type(error).__name__}: {error}", True
        text = value if isinstance(value, str) else json.dumps(value, indent=2)
        return {"content": [{"type": "text", "text": text}], "isError": failed}

    def answer(self, method, params):
        if method == "initialize":
            return {"result": {"protocolVersion": "2025-03-26", "capabilities": {"tools": {}}, "serverInfo": self.info}}
        if method == "ping":
            return {"result": {}}
        if method == "tools/list":
            return {"result": {"tools": [self.describe(function) for function in self.tools.values()]}}
        if method != "tools/call":
            return {"error": {"code": -32601, "message": "Method not found"}}
        if params.get("name") not in self.tools:
            return {"error": {"code": -32602, "message": "Unknown tool"}}
        return {"result": self.call(self.tools[params["name"]], params.get("arguments") or {})}

    def run(self):
        for line in sys.stdin:
            try:
                message = json.loads(line)
            except ValueError:
                continue
            if "id" in message:
                answer = self.answer(message.get("method"), message.get("params") or {})
                print(json.dumps({"jsonrpc": "2.0", "id": message["id"], **answer}), flush=True)
