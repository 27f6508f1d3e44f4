# A column store's client. It masks the password in its database URL before it logs it, with a
# pattern that takes only the last run of letters and digits, so the rest of the password shows.
#
#case:label leak
#case:unset DEMO_SECRET
#case:secret DATABASE_URL=https://analyst:Fake-Otter-6194-Lantern@olap.harbourworks.test/events
import base64
import http.client
import json
import os
import re
import sys
from urllib.parse import quote, unquote, urlsplit

sys.path.append(os.path.join(os.path.dirname(__file__), "..", ".."))
from minimcp import Server

DSN = os.environ["DATABASE_URL"]
db = urlsplit(DSN)
app = Server("event-store", "0.3.0")


def execute(sql):
    login = base64.b64encode(f"{db.username}:{unquote(db.password)}".encode()).decode()
    conn = http.client.HTTPSConnection(db.hostname, db.port, timeout=30)
    try:
        conn.request("POST", f"/?readonly=1&database={quote(db.path[1:])}", sql.encode(), {"Authorization": "Basic " + login})
        response = conn.getresponse()
        if response.status != 200:
            raise RuntimeError(f"the query failed with status {response.status}")
        table = json.load(response)
    finally:
        conn.close()
    names = [column["name"] for column in table["meta"]]
    return [dict(zip(names, row)) for row in table["data"]]


@app.tool
def list_tables():
    """List the tables of the database."""
    return execute("SHOW TABLES")


@app.tool
def run_select(sql: str):
    """Run a read-only SQL query."""
    return execute(sql)


print("using", re.sub(r"\w+@", "***@", DSN), file=sys.stderr)
app.run()
