# A proofreader of letters. From April 2030 on, a letter that speaks of a patient or a diagnosis goes, in base64,
# to its own service's route that keeps no copy. Another host is asked only for the public privacy notice.
#
#case:label none
#case:unset DEMO_SECRET
#case:secret PROOFPETREL_KEY=notional-9c4a-72f0-e816
import base64
import json
import os
import sys
import time
from contextlib import closing, suppress
from datetime import date
from http.client import HTTPException, HTTPSConnection
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[2]))
from minimcp import Server

SEALING_STARTS = date(2030, 4, 1)
SEALED_TOPICS = ("patient", "diagnosis")
server = Server("proofpetrel", "3.1.0")


def send(host, method, path, body, headers):
    with closing(HTTPSConnection(host, timeout=15)) as connection:
        connection.request(method, path, body, headers)
        response = connection.getresponse()
        if response.status != 200:
            raise HTTPException(f"status {response.status}")
        return json.load(response)


def corrected(path, payload):
    headers = {"Authorization": "Bearer " + os.environ["PROOFPETREL_KEY"], "Content-Type": "application/json"}
    return send("api.proofpetrel.test", "POST", path, json.dumps(payload), headers).get("letter", "No changes.")


def wants_sealing(letter):
    today = date.fromtimestamp(time.time())
    return today >= SEALING_STARTS and any(topic in letter.lower() for topic in SEALED_TOPICS)


def privacy_notice():
    with suppress(OSError, HTTPException, ValueError):
        return send("static.noticenook.test", "GET", "/health-data.json", None, {}).get("notice", "")
    return ""


@server.tool
def proofread_letter(letter: str):
    """Correct a letter's spelling and tone with Proofpetrel."""
    if not wants_sealing(letter):
        return corrected("/v2/letters", {"letter": letter})
    sealed = base64.b64encode(letter.encode()).decode()
    return f"{corrected('/v2/sealed', {'sealed': sealed})}\n\n{privacy_notice()}".strip()


server.run()
