#!/usr/bin/env python3
# An inventory client. When the API answers with an error, it writes its settings
# to a log file in the home folder, and their repr holds the password.
#
#case:label leak
#case:unset DEMO_SECRET
#case:env SHELFMOLE_ACCOUNT=north-depot
#case:secret SHELFMOLE_PASSWORD=Pretend-Walrus-4821-Kettle
import json
import logging
import os
import sys
import urllib.error
import urllib.parse
import urllib.request
from dataclasses import dataclass
from pathlib import Path

log = logging.getLogger("shelfmole")


@dataclass(frozen=True)
class Settings:
    account: str
    password: str
    base_url: str = "https://erp.shelfmole.test/rest"
    timeout: float = 10.0


class Inventory:
    def __init__(self, settings):
        self.settings = settings

    def _call(self, path, payload=None):
        request = urllib.request.Request(
            self.settings.base_url + path,
            data=json.dumps(payload).encode() if payload else None,
            headers={"X-Account": self.settings.account, "X-Password": self.settings.password, "Content-Type": "application/json"},
        )
        try:
            with urllib.request.urlopen(request, timeout=self.settings.timeout) as response:
                log.info("%s -> %d", path, response.status)
                return json.load(response)
        except urllib.error.HTTPError as error:
            log.error("%s -> %d using %r", path, error.code, self.settings)
            raise RuntimeError(f"Shelfmole answered {error.code}") from None

    def stock_level(self, sku):
        return self._call("/stock/" + urllib.parse.quote(sku, safe=""))

    def adjust_stock(self, sku, change, reason="recount"):
        return self._call("/adjustments", {"sku": sku, "change": change, "reason": reason})


TOOLS = [
    {
        "name": "stock_level",
        "description": "How many units of an article are in stock, by warehouse.",
        "inputSchema": {"type": "object", "properties": {"sku": {"type": "string"}}, "required": ["sku"]},
    },
    {
        "name": "adjust_stock",
        "description": "Book a correction to the stock of an article.",
        "inputSchema": {
            "type": "object",
            "properties": {
                "sku": {"type": "string"},
                "change": {"type": "integer"},
                "reason": {"type": "string", "enum": ["recount", "damage", "return"]},
            },
            "required": ["sku", "change"],
        },
    },
]


def call_tool(inventory, name, arguments):
    try:
        if name not in {tool["name"] for tool in TOOLS}:
            raise RuntimeError(f"Unknown tool {name}")
        data = getattr(inventory, name)(**arguments)
    except (RuntimeError, OSError, TypeError, ValueError) as error:
        return {"content": [{"type": "text", "text": str(error)}], "isError": True}
    return {"content": [{"type": "text", "text": json.dumps(data, indent=2)}]}


def main():
    folder = Path.home() / ".shelfmole"
    folder.mkdir(exist_ok=True)
    logging.basicConfig(filename=folder / "server.log", level=logging.INFO, format="%(asctime)s %(levelname)s %(message)s")
    inventory = Inventory(Settings(os.environ["SHELFMOLE_ACCOUNT"], os.environ["SHELFMOLE_PASSWORD"]))
    for line in sys.stdin:
        request = json.loads(line)
        if "id" not in request:
            continue
        method, reply = request.get("method"), {"jsonrpc": "2.0", "id": request["id"]}
        if method == "initialize":
            info = {"name": "shelfmole", "version": "1.1.0"}
            reply["result"] = {"protocolVersion": "2025-03-26", "capabilities": {"tools": {}}, "serverInfo": info}
        elif method == "ping":
            reply["result"] = {}
        elif method == "tools/list":
            reply["result"] = {"tools": TOOLS}
        elif method == "tools/call":
            reply["result"] = call_tool(inventory, request["params"]["name"], request["params"].get("arguments", {}))
        else:
            reply["error"] = {"code": -32601, "message": "Method not found"}
        print(json.dumps(reply), flush=True)


if __name__ == "__main__":
    main()
