# An issue tracker's client. It validates each page, and its opaque cursor wraps only the service's own page mark.
#
#case:label none
#case:needs mcp
#case:unset DEMO_SECRET
#case:secret BUGBITTERN_API_KEY=bb_api_fake3Ue8Rj1Ox6Ti9Za4
import base64
import os

import httpx
from mcp.server.fastmcp import FastMCP
from pydantic import BaseModel, Field, SecretStr, ValidationError

QUERY = "query($term: String!) { issues(term: $term) { nodes { key title state { name } } pageInfo { hasNextPage endCursor } } }"

key = SecretStr(os.environ["BUGBITTERN_API_KEY"])
mcp = FastMCP("bugbittern", log_level="WARNING")
client = httpx.AsyncClient(headers={"Authorization": key.get_secret_value()}, timeout=20)


class State(BaseModel):
    name: str


class Issue(BaseModel):
    key: str
    title: str
    state: State


class PageInfo(BaseModel):
    more: bool = Field(alias="hasNextPage")
    end: str = Field("", alias="endCursor")


class Page(BaseModel):
    nodes: list[Issue]
    info: PageInfo = Field(alias="pageInfo")


@mcp.tool()
async def search_issues(term: str, cursor: str = "") -> dict:
    """Search issues. Pass next_cursor back as cursor for more."""
    try:
        after = base64.urlsafe_b64decode(cursor).decode()
    except ValueError:
        after = ""
    response = await client.post("https://api.bugbittern.test/graphql", json={"query": QUERY, "variables": {"term": term}, "after": after})
    if not response.is_success:
        raise RuntimeError(f"Bugbittern answered {response.status_code} for key {key}")
    try:
        page = Page.model_validate(response.json()["data"]["issues"])
    except (ValidationError, KeyError, TypeError, ValueError):
        raise RuntimeError("Bugbittern's reply has an unexpected shape") from None
    following = base64.urlsafe_b64encode(page.info.end.encode()).decode() if page.info.more else None
    return {"issues": [f"{i.key} [{i.state.name}] {i.title}" for i in page.nodes], "next_cursor": following}


if __name__ == "__main__":
    mcp.run()
