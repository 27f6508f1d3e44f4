# A staff leave system's client. As it exits it logs its client's attributes to a file, and they include the Basic header.
#
#case:label leak
#case:unset DEMO_SECRET
#case:secret RESTWREN_API_KEY=imitation4c8e1a7f03b9d625hr
import atexit
import json
import os
import sys
import time
from base64 import b64encode
from http.client import HTTPSConnection
from pathlib import Path
from urllib.parse import urlencode

sys.path.insert(0, str(Path(__file__).resolve().parents[2]))
from minimcp import Server


class Client:
    def __init__(self, key):
        self.host = "api.restwren.test"
        self.headers = {"Accept": "application/json", "Authorization": "Basic " + b64encode(f"{key}:x".encode()).decode()}
        self.requests = self.failures = 0

    def get(self, path, **query):
        self.requests += 1
        connection = HTTPSConnection(self.host, timeout=10)
        connection.request("GET", f"{path}?{urlencode(query)}", headers=self.headers)
        with connection.getresponse() as response:
            if response.status != 200:
                self.failures += 1
                raise RuntimeError(f"Restwren answered {response.status}")
            return json.load(response)


client = Client(os.environ["RESTWREN_API_KEY"])
server = Server("restwren", "2.0.1")


@atexit.register
def log_statistics():
    folder = Path.home() / ".local" / "state" / "restwren"
    folder.mkdir(parents=True, exist_ok=True)
    with open(folder / "sessions.log", "a") as log:
        print(time.strftime("%F %T"), "session ended", vars(client), file=log)


@server.tool
def who_is_out(team: str = "all"):
    """List who is on leave today."""
    return [f"{entry['employee']['name']} until {entry['end']}" for entry in client.get("/v1/out", team=team)["entries"]]


@server.tool
def leave_balance(employee: str):
    """Get the days of leave that someone has left."""
    return {policy["name"]: policy["days_left"] for policy in client.get("/v1/balance", employee=employee)["policies"]}


server.run()
