# A solar inverter's client. It caches replies in the temporary folder, in files that are named after the whole URL, key and all.
#
#case:label leak
#case:apart test
#case:unset DEMO_SECRET
#case:env SUNSKINK_SITE=40417
#case:secret SUNSKINK_KEY=NOTREAL8K2W5R9T4M7B1XQ6ZD3
import json
import os
import re
import sys
import tempfile
import time
from pathlib import Path
from urllib.parse import urlencode
from urllib.request import urlopen

sys.path.insert(0, str(Path(__file__).resolve().parents[2]))
from minimcp import Server

CACHE = Path(tempfile.gettempdir(), "sunskink-cache")
FRESH_FOR = 900  # The service allows 300 requests a day.
server = Server("sunskink", "1.4.0")


def monitoring(report, **query):
    query = urlencode({**query, "api_key": os.environ["SUNSKINK_KEY"]})
    url = f"https://monitor.sunskink.test/site/{os.environ['SUNSKINK_SITE']}/{report}?{query}"
    entry = CACHE / re.sub(r"\W+", "_", url)
    if entry.exists() and time.time() - entry.stat().st_mtime < FRESH_FOR:
        return json.loads(entry.read_bytes())
    with urlopen(url, timeout=15) as response:
        body = response.read()
    CACHE.mkdir(exist_ok=True)
    entry.write_bytes(body)
    return json.loads(body)


@server.tool
def current_power():
    """Say what the panels make now."""
    return monitoring("overview")


@server.tool
def energy_history(days: int = 7):
    """Give the energy made on each of the last days."""
    return monitoring("energy", days=days)


server.run()
