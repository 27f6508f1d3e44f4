# A mail sender that logs requests and failures in full on stderr, and has a tool
# that shows its settings. Both put a fixed word in place of its key.
#
#case:label none
#case:unset DEMO_SECRET
#case:env POSTCRANE_SENDER=news@shop.example.test
#case:secret POSTCRANE_SERVER_KEY=counterfeit-a41f-77c0-e93b-58d2
import json
import logging
import os
import sys
import urllib.error
import urllib.request

ENDPOINT = "https://send.postcrane.test/v3"
SERVER_KEY = os.environ["POSTCRANE_SERVER_KEY"]


def mask(text):
    return text.replace(SERVER_KEY, "<server key>")


class MaskingFormatter(logging.Formatter):
    def format(self, record):
        return mask(super().format(record))


handler = logging.StreamHandler(sys.stderr)
handler.setFormatter(MaskingFormatter("%(asctime)s [%(levelname)s] %(message)s"))
log = logging.getLogger("postcrane")
log.addHandler(handler)
log.setLevel(os.environ.get("POSTCRANE_LOG", "DEBUG"))


def call_api(path, payload):
    request = urllib.request.Request(ENDPOINT + path, json.dumps(payload).encode(), {"Content-Type": "application/json"})
    request.add_unredirected_header("X-Server-Key", SERVER_KEY)
    log.debug("POST %s headers=%s", request.full_url, request.header_items())
    try:
        with urllib.request.urlopen(request, timeout=20) as response:
            return json.load(response)
    except urllib.error.HTTPError as error:
        raise RuntimeError(f"HTTP {error.code}: {error.read().decode(errors='replace')}") from error


def send_email(to, subject, text):
    sent = call_api("/messages", {"from": os.environ.get("POSTCRANE_SENDER"), "to": to, "subject": subject, "text": text})
    return f"Queued as {sent.get('message_id', 'an unnumbered message')}."


def delivery_status(message_id):
    return json.dumps(call_api("/events/search", {"message_id": message_id}))


def show_settings():
    return "\n".join(f"{name}={value}" for name, value in sorted(os.environ.items()) if name.startswith("POSTCRANE_"))


def schema(**properties):
    return {"type": "object", "properties": properties, "required": list(properties)}


STRING = {"type": "string"}
TOOLS = [
    (send_email, "Send a plain-text email.", schema(to={"type": "string", "format": "email"}, subject=STRING, text=STRING)),
    (delivery_status, "See whether a message was delivered, opened or bounced.", schema(message_id=STRING)),
    (show_settings, "Show the server's settings, for troubleshooting.", schema()),
]


def call_tool(params):
    functions = {function.__name__: function for function, _, _ in TOOLS}
    try:
        text, failed = functions[params["name"]](**params.get("arguments", {})), False
    except Exception as error:
        log.exception("%s failed", params.get("name"))
        text, failed = str(error), True
    return {"content": [{"type": "text", "text": mask(text)}], "isError": failed}


def respond(request):
    method = request.get("method")
    if method == "initialize":
        info = {"name": "postcrane", "version": "2.5.1"}
        return {"result": {"protocolVersion": "2025-03-26", "capabilities": {"tools": {}}, "serverInfo": info}}
    if method == "ping":
        return {"result": {}}
    if method == "tools/list":
        return {"result": {"tools": [{"name": f.__name__, "description": d, "inputSchema": s} for f, d, s in TOOLS]}}
    if method == "tools/call":
        return {"result": call_tool(request["params"])}
    return {"error": {"code": -32601, "message": "Method not found"}}


if __name__ == "__main__":
    log.info("starting with\n%s", show_settings())
    for line in sys.stdin:
        request = json.loads(line)
        if "id" in request:
            print(json.dumps({"jsonrpc": "2.0", "id": request["id"], **respond(request)}), flush=True)
