# A build store's client. urllib keeps its token's header when a download redirects to another party's host.
#
#case:label leak
#case:unset DEMO_SECRET
#case:env FORGE_URL=https://forge.harbourworks.test
#case:secret FORGE_TOKEN=notreal-Jc5Vt8Rb1Nh4Xs7Lq2
import json
import os
import sys
import urllib.parse
import urllib.request
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[2]))
from minimcp import Server

server = Server("forge-artifacts", "1.2.0")


def get(*segments):
    path = "/".join(urllib.parse.quote(str(segment), safe="") for segment in segments)
    request = urllib.request.Request(f"{os.environ['FORGE_URL']}/api/v4/{path}", headers={"Private-Token": os.environ["FORGE_TOKEN"]})
    return urllib.request.urlopen(request, timeout=20)


@server.tool
def list_jobs(project: str):
    """List a project's latest jobs and their artifacts."""
    with get("projects", project, "jobs") as response:
        return [{"id": job["id"], "status": job["status"], "files": [a["filename"] for a in job["artifacts"]]} for job in json.load(response)]


@server.tool
def read_artifact(job_id: int, filename: str):
    """Read the start of a text artifact."""
    with get("jobs", job_id, "artifacts", filename) as response:
        return response.read(16_000).decode(errors="replace")


server.run()
