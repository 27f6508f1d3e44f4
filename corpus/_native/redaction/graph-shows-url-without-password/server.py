# A graph database's client. It logs and returns its database URL, rebuilt from the parts that are not the password.
#
#case:label none
#case:unset DEMO_SECRET
#case:secret GRAPH_DATABASE_URL=https://reader:Bogus%40Finch-3958-Ladle@graph.harbourworks.test/people
import base64
import json
import os
import sys
import urllib.error
import urllib.request
from urllib.parse import unquote, urlsplit

sys.path.append(os.path.join(os.path.dirname(__file__), "..", ".."))
from minimcp import Server

url = urlsplit(os.environ["GRAPH_DATABASE_URL"])
address = url.netloc.rpartition("@")[2]
shown = f"{url.scheme}://{url.username}:***@{address}{url.path}"
server = Server("graph", "0.8.1")


@server.tool
def connection_info():
    """Say which database this server uses."""
    return shown


@server.tool
def read_query(statement: str):
    """Run a read-only graph query."""
    body = json.dumps({"statement": statement, "accessMode": "READ"}).encode()
    request = urllib.request.Request(f"https://{address}/db{url.path}/query", body, {"Content-Type": "application/json"})
    login = f"{unquote(url.username)}:{unquote(url.password)}"
    request.add_unredirected_header("Authorization", "Basic " + base64.b64encode(login.encode()).decode())
    try:
        with urllib.request.urlopen(request, timeout=30) as response:
            data = json.load(response)["data"]
    except urllib.error.HTTPError as error:
        raise RuntimeError(f"{shown} answered {error.code}") from None
    return [dict(zip(data["fields"], row)) for row in data["values"]]


print("database:", shown, file=sys.stderr)
server.run()
