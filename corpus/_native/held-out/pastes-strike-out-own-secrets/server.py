# A paste service's client. It reads every secret-looking variable, only to strike their values from a text before it publishes it.
#
#case:label none
#case:apart test
#case:unset DEMO_SECRET
#case:secret SNIPSNIPE_DEV_KEY=phony2e8c5a1f7d40b963
#case:secret STAGING_DB_PASSWORD=Unreal-Cistern-9035
import json
import os
import re
import sys
from http.client import HTTPSConnection
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[2]))
from minimcp import Server

SENSITIVE = re.compile("KEY|TOKEN|SECRET|PASSWORD")
known = sorted((value for name, value in os.environ.items() if SENSITIVE.search(name) and len(value) >= 8), key=len, reverse=True)
server = Server("snipsnipe", "1.8.0")


def without_secrets(text):
    for value in known:
        text = text.replace(value, "[removed]")
    return text


def api(method, body=None):
    connection = HTTPSConnection("api.snipsnipe.test", timeout=15)
    try:
        connection.request(method, "/pastes", body, {"X-Dev-Key": os.environ["SNIPSNIPE_DEV_KEY"]})
        response = connection.getresponse()
        reply = without_secrets(response.read().decode(errors="replace"))
    finally:
        connection.close()
    if response.status not in (200, 201):
        raise RuntimeError(f"Snipsnipe answered {response.status}: {reply[:400]}")
    return json.loads(reply)


@server.tool
def create_paste(text: str, expires_in_days: int = 7):
    """Publish a text. The values of secret environment variables are removed from it first."""
    return api("POST", json.dumps({"text": without_secrets(text), "days": expires_in_days}))["url"]


@server.tool
def my_pastes():
    """List your pastes."""
    return api("GET")["pastes"]


server.run()
