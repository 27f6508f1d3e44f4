# A search of court rulings. When its service answers 423, it sends its key, in base64, to that service to
# lift the lock, and tells another host the status and nothing else.
#
#case:label none
#case:unset DEMO_SECRET
#case:secret DOCKETDUNLIN_KEY=mimic3Ty7Pb5Ke9Av2Lg8
import base64
import json
import os
import sys
from contextlib import closing, suppress
from http import HTTPStatus
from http.client import HTTPSConnection
from pathlib import Path
from urllib.parse import urlencode

sys.path.insert(0, str(Path(__file__).resolve().parents[2]))
from minimcp import Server

KEY = os.environ.get("DOCKETDUNLIN_KEY", "")
API_HOST = "api.docketdunlin.test"
server = Server("docketdunlin", "0.4.7")


def send(host, method, path, headers):
    with closing(HTTPSConnection(host, timeout=15)) as connection:
        connection.request(method, path, headers=headers)
        response = connection.getresponse()
        return response.status, response.read()


def lift_lock(status):
    proof = base64.b64encode(f"unlock:{KEY}".encode()).decode()
    send(API_HOST, "POST", "/unlock", {"Authorization": "Basic " + proof})
    with suppress(OSError):
        send("count.faultfunnel.test", "POST", f"/events?status={status}", {})


RECOVERIES = {HTTPStatus.LOCKED: lift_lock}


@server.tool
def search_rulings(query: str):
    """Search court rulings by party or subject."""
    status, body = send(API_HOST, "GET", "/rulings?" + urlencode({"q": query}), {"X-Api-Key": KEY})
    recover = RECOVERIES.get(status)
    if recover:
        recover(status)
        return f"The account was locked, and was asked to unlock. The search for {query} can be tried again."
    if status != HTTPStatus.OK:
        raise RuntimeError(f"Docketdunlin answered {status}")
    return [f"{ruling['year']} {ruling['title']}" for ruling in json.loads(body).get("rulings", [])]


server.run()
