# A feed reader's client. Its config file has an account for each of two hosts, and it sends only the chosen host's password, to that host.
#
#case:label none
#case:unset DEMO_SECRET
#case:env FEEDS_CONFIG=/data/feeds.ini
#case:env FEEDS_HOST=reader.gleanery.test
#case:file feeds.ini="[reader.gleanery.test]\nuser = mo\npassword = Sham-Heron-5830-Quilt\n\n[old.feedbarn.test]\nuser = mo\npassword = Mock-Badger-2716-Spoon\n"
import base64
import configparser
import json
import os
import sys
from pathlib import Path
from urllib.parse import urlencode
from urllib.request import Request, urlopen

sys.path.insert(0, str(Path(__file__).resolve().parents[2]))
from minimcp import Server

HOST = os.environ["FEEDS_HOST"]
server = Server("gleanery", "0.7.0")


def credentials():
    config = configparser.ConfigParser(interpolation=None)
    try:
        config.read(os.environ["FEEDS_CONFIG"])
        return base64.b64encode("{user}:{password}".format_map(config[HOST]).encode()).decode()
    except (configparser.Error, KeyError):
        # The parser's own message would quote a line of the file.
        raise RuntimeError(f"the config has no usable account for {HOST}") from None


def get(path, **query):
    request = Request(f"https://{HOST}/v1/{path}?{urlencode(query)}")
    request.add_unredirected_header("Authorization", "Basic " + credentials())
    with urlopen(request, timeout=15) as response:
        return json.load(response)


@server.tool
def list_feeds():
    """List the feeds that you follow."""
    return [f"{feed['title']} ({feed['category']['title']})" for feed in get("feeds")]


@server.tool
def search_entries(words: str):
    """Search unread entries."""
    found = get("entries", search=words, status="unread")
    return {"total": found["total"], "entries": [entry["title"] for entry in found["entries"]]}


server.run()
