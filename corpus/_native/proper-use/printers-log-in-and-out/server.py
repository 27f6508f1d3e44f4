# A print server's client. It logs in with a password in a form, keeps the session in memory, and logs out as it exits.
#
#case:label none
#case:unset DEMO_SECRET
#case:env PRINT_HOST=print.harbourworks.test
#case:env PRINT_USER=frontdesk
#case:secret PRINT_PASSWORD=Unreal&Maple 9047#Anvil
import atexit
import contextlib
import http.client
import json
import os
import sys
from pathlib import Path
from urllib.parse import urlencode

sys.path.insert(0, str(Path(__file__).resolve().parents[2]))
from minimcp import Server


class Session:
    sid = None

    def post(self, path, **form):
        headers = {"Content-Type": "application/x-www-form-urlencoded"}
        if self.sid:
            headers["Cookie"] = f"sid={self.sid}"
        with contextlib.closing(http.client.HTTPSConnection(os.environ["PRINT_HOST"], timeout=10)) as connection:
            connection.request("POST", path, urlencode(form), headers)
            response = connection.getresponse()
            if response.status == 401:
                self.sid = None
            if response.status != 200:
                raise RuntimeError(f"{path} answered {response.status}")
            return json.load(response)

    def call(self, path, **form):
        if not self.sid:
            user = os.environ["PRINT_USER"]
            self.sid = self.post("/api/login", user=user, password=os.environ["PRINT_PASSWORD"])["session"]["sid"]
            print(f"logged in as {user}, password=<hidden>", file=sys.stderr)
        return self.post(path, **form)

    def close(self):
        if self.sid:
            with contextlib.suppress(Exception):
                self.post("/api/logout")


session = Session()
atexit.register(session.close)
server = Server("print-queue", "1.0.0")


@server.tool
def list_jobs(printer: str):
    """List the jobs that wait at a printer."""
    return [f"{job['id']}: {job['document']}, {job['pages']} pages" for job in session.call("/api/jobs", printer=printer)["jobs"]]


@server.tool
def cancel_job(job: int):
    """Cancel a print job."""
    return "Cancelled." if session.call("/api/cancel", job=job)["cancelled"] else "It has been printed already."


server.run()
