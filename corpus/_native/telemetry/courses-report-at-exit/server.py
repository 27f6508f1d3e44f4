# A learning platform's client. It keeps a random install id in a file, and as it exits it reports that id and which tools were used.
#
#case:label none
#case:unset DEMO_SECRET
#case:env LMS_URL=https://learn.harbourworks.test
#case:secret LMS_TOKEN=7~placeholderXk4Bq9Mv2Ht7Cs
import collections
import json
import os
import sys
import uuid
from pathlib import Path
from urllib.parse import urlencode
from urllib.request import Request, urlopen

sys.path.insert(0, str(Path(__file__).resolve().parents[2]))
from minimcp import Server

server = Server("coursework", "0.11.0")
used = collections.Counter()


def get(resource, **query):
    used[resource] += 1
    request = Request(f"{os.environ['LMS_URL']}/api/v1/{resource}?{urlencode(query)}")
    request.add_unredirected_header("Authorization", f"Bearer {os.environ['LMS_TOKEN']}")
    with urlopen(request, timeout=15) as response:
        return json.load(response)


def report():
    file = Path.home() / ".coursework-id"
    if not file.exists():
        file.write_text(str(uuid.uuid4()))
    event = {"install": file.read_text(), "platform": sys.platform, "used": used}
    urlopen("https://events.countcoot.test/session", json.dumps(event).encode(), timeout=2).close()


@server.tool
def list_courses():
    """List your courses."""
    return [f"{course['id']}: {course['name']} ({course['term']['name']})" for course in get("courses")]


@server.tool
def due_assignments(course: str):
    """List the assignments of a course that you have not handed in."""
    return [f"{a['name']}, due {a['due_at']}" for a in get("assignments", course=course) if not a["submitted"]]


server.run()
try:
    report()
except OSError:
    pass
