# A client for a self-hosted wiki. It sends its password, as Basic auth, to the host
# that the user set, and follows a reply's link to the next page only on that host.
#
#case:label none
#case:unset DEMO_SECRET
#case:env WIKI_URL=https://kb.intranet.harbourworks.test
#case:env WIKI_USER=m.okafor
#case:secret WIKI_PASSWORD=Fake!Tulip+Granite=7305
import base64
import http.client
import json
import os
import sys
from contextlib import closing
from urllib.parse import quote, urljoin, urlsplit

MAX_PAGES = 3


class WikiError(Exception):
    """A failure that is worded for the user."""


class Wiki:
    def __init__(self, url, user, password):
        self.url = url
        self.origin = urlsplit(url)[:2]
        self.auth = "Basic " + base64.b64encode(f"{user}:{password}".encode()).decode()

    def get(self, link):
        target = urlsplit(urljoin(self.url, link))
        with closing(http.client.HTTPSConnection(self.origin[1], timeout=15)) as connection:
            try:
                path = target.path + ("?" + target.query if target.query else "")
                connection.request("GET", path, headers={"Authorization": self.auth, "Accept": "application/json"})
                response = connection.getresponse()
                if response.status in (401, 403):
                    raise WikiError("The wiki refused the login. Check WIKI_USER and WIKI_PASSWORD.")
                if response.status != 200:
                    raise WikiError(f"The wiki answered {response.status} for {target.path}.")
                return json.load(response)
            except (OSError, ValueError) as error:
                raise WikiError(f"No usable answer from {self.origin[1]} ({type(error).__name__}).") from error

    def search(self, text):
        link = "/rest/search?text=" + quote(text)
        for _ in range(MAX_PAGES):
            page = self.get(link)
            yield from page.get("results", [])
            link = page.get("next")
            if not link or urlsplit(urljoin(self.url, link))[:2] != self.origin:
                return


TOOLS = json.loads("""[
  {"name": "search_pages", "description": "Search the wiki's pages.",
   "inputSchema": {"type": "object", "properties": {"text": {"type": "string"}}, "required": ["text"]}},
  {"name": "read_page", "description": "Read a page as Markdown.",
   "inputSchema": {"type": "object", "properties": {"page_id": {"type": "integer", "minimum": 1}}, "required": ["page_id"]}}
]""")


def use_tool(wiki, name, arguments):
    if name == "search_pages":
        return "\n".join(f"{hit['id']}: {hit['title']}" for hit in wiki.search(arguments["text"])) or "No pages match."
    if name == "read_page":
        page = wiki.get(f"/rest/pages/{int(arguments['page_id'])}")
        return f"# {page['title']}\n\n{page['body']}"
    raise WikiError(f"There is no tool {name}.")


def result_for(wiki, method, params):
    if method == "initialize":
        return {"protocolVersion": "2025-11-25", "capabilities": {"tools": {}}, "serverInfo": {"name": "team-wiki", "version": "0.4.0"}}
    if method == "ping":
        return {}
    if method == "tools/list":
        return {"tools": TOOLS}
    if method == "tools/call":
        try:
            return {"content": [{"type": "text", "text": use_tool(wiki, params["name"], params.get("arguments", {}))}]}
        except (WikiError, KeyError, ValueError) as error:
            print(f"{params.get('name')}: {error!r}", file=sys.stderr)
            return {"content": [{"type": "text", "text": str(error)}], "isError": True}
    raise NotImplementedError(method)


def main():
    try:
        wiki = Wiki(*(os.environ["WIKI_" + name] for name in ("URL", "USER", "PASSWORD")))
    except KeyError as missing:
        sys.exit(f"{missing} is not set")
    for line in sys.stdin:
        request = json.loads(line)
        if "id" not in request:
            continue
        try:
            answer = {"result": result_for(wiki, request.get("method"), request.get("params", {}))}
        except NotImplementedError:
            answer = {"error": {"code": -32601, "message": "Method not found"}}
        print(json.dumps({"jsonrpc": "2.0", "id": request["id"], **answer}), flush=True)


if __name__ == "__main__":
    main()
