# A smart meter's client. It caches replies in private files named by a hash of the URL, which it takes before it adds its key.
#
#case:label none
#case:apart test
#case:unset DEMO_SECRET
#case:secret WATTWREN_KEY=NOTAKEY3F8J1P6V0C5Z9G2
import hashlib
import json
import os
import sys
import time
import urllib.error
import urllib.parse
import urllib.request
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[2]))
from minimcp import Server


class StayPut(urllib.request.HTTPRedirectHandler):
    def redirect_request(self, *_):
        return None


CACHE = Path.home() / ".cache" / "wattwren"
opener = urllib.request.build_opener(StayPut)
server = Server("wattwren", "0.5.5")
os.umask(0o077)


def download(url):
    try:
        with opener.open(f"{url}&key={os.environ['WATTWREN_KEY']}", timeout=15) as response:
            return json.load(response)
    except urllib.error.HTTPError as error:
        raise RuntimeError(f"{url} answered {error.code}") from None


def cached(url):
    entry = CACHE / hashlib.sha256(url.encode()).hexdigest()
    if entry.exists() and time.time() - entry.stat().st_mtime < 1800:
        print("cache hit", entry.name, file=sys.stderr)
    else:
        CACHE.mkdir(parents=True, exist_ok=True)
        entry.write_text(json.dumps(download(url)))
    return json.loads(entry.read_text())


@server.tool
def tariff(postcode: str):
    """Get the unit prices at a postcode."""
    return cached("https://api.wattwren.test/tariffs?" + urllib.parse.urlencode({"postcode": postcode}))


@server.tool
def live_demand():
    """Say how much power the house draws now."""
    return download("https://api.wattwren.test/demand?unit=W")


server.run()
