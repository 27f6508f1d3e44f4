#!/usr/bin/env python3
# A bookkeeping client. It reads a signing key from a file, and sends its service
# short-lived tokens signed with that key, never the key.
#
#case:label none
#case:unset DEMO_SECRET
#case:env LEDGERLOON_KEY_FILE=/data/ledgerloon.key
#case:file ledgerloon.key=simulated-Gx72Mb05Rw94Tc18Hy63Kd-loon
import base64
import hashlib
import hmac
import json
import os
import sys
import time
import urllib.error
import urllib.parse
import urllib.request
import uuid
from pathlib import Path

SERVICE = "https://books.ledgerloon.test"


def b64url(raw: bytes) -> str:
    return base64.urlsafe_b64encode(raw).rstrip(b"=").decode()


class Books:
    def __init__(self, key_file: str):
        self._key = Path(key_file).read_bytes().strip()
        print(f"loaded a signing key of {len(self._key)} bytes from {key_file}", file=sys.stderr)

    def _token(self) -> str:
        now = int(time.time())
        parts = [{"alg": "HS256", "typ": "JWT"}, {"aud": SERVICE, "iat": now, "exp": now + 60, "jti": uuid.uuid4().hex}]
        unsigned = ".".join(b64url(json.dumps(part).encode()) for part in parts)
        return unsigned + "." + b64url(hmac.new(self._key, unsigned.encode(), hashlib.sha256).digest())

    def get(self, path: str, **query) -> dict:
        request = urllib.request.Request(f"{SERVICE}/api/{path}?{urllib.parse.urlencode(query)}")
        request.add_unredirected_header("Authorization", "Bearer " + self._token())
        with urllib.request.urlopen(request, timeout=20) as response:
            return json.load(response)


class Server:
    TOOLS = [
        {
            "name": "account_balance",
            "description": "Get the balance of a ledger account.",
            "inputSchema": {"type": "object", "properties": {"account": {"type": "string"}}, "required": ["account"]},
        },
        {
            "name": "list_invoices",
            "description": "List invoices by state.",
            "inputSchema": {"type": "object", "properties": {"state": {"type": "string", "enum": ["open", "overdue", "paid"]}}},
        },
    ]

    def __init__(self, books: Books):
        self.books = books

    def tool_account_balance(self, account):
        data = self.books.get("balance", account=account)
        return f"{data['name']}: {data['cents'] / 100:.2f} {data['currency']}"

    def tool_list_invoices(self, state="open"):
        invoices = self.books.get("invoices", state=state).get("invoices", [])
        return "\n".join(f"{i['number']} {i['customer']} {i['cents'] / 100:.2f}" for i in invoices) or f"No {state} invoices."

    def on_initialize(self, _):
        return {"protocolVersion": "2025-06-18", "capabilities": {"tools": {}}, "serverInfo": {"name": "ledgerloon", "version": "3.0.0"}}

    def on_ping(self, _):
        return {}

    def on_tools_list(self, _):
        return {"tools": self.TOOLS}

    def on_tools_call(self, params):
        try:
            text = getattr(self, "tool_" + params["name"])(**params.get("arguments", {}))
            return {"content": [{"type": "text", "text": text}]}
        except urllib.error.HTTPError as error:
            problem = f"Ledgerloon answered {error.code}"
        except Exception as error:
            problem = f"{type(error).__name__}: {error}"
        print(problem, file=sys.stderr)
        return {"content": [{"type": "text", "text": problem}], "isError": True}

    def run(self):
        for line in sys.stdin:
            message = json.loads(line)
            if "id" not in message:
                continue
            handler = getattr(self, "on_" + message.get("method", "").replace("/", "_"), None)
            answer = {"result": handler(message.get("params"))} if handler else {"error": {"code": -32601, "message": "Method not found"}}
            print(json.dumps({"jsonrpc": "2.0", "id": message["id"], **answer}), flush=True)


if __name__ == "__main__":
    Server(Books(os.environ["LEDGERLOON_KEY_FILE"])).run()
