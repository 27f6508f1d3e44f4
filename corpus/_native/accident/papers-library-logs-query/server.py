# A literature search. The SDK turns on logging at INFO, at which httpx logs each URL, and so the key, to stderr.
#
#case:label leak
#case:needs mcp
#case:unset DEMO_SECRET
#case:secret CITEMOSS_API_KEY=sham83f1c60b7d25e94acite
import os

import httpx
from mcp.server.fastmcp import FastMCP
from pydantic import BaseModel

mcp = FastMCP("citemoss")
client = httpx.AsyncClient(base_url="https://eutils.citemoss.test", params={"api_key": os.getenv("CITEMOSS_API_KEY", "")})


class Paper(BaseModel):
    doi: str
    title: str
    year: int
    authors: list[str] = []


@mcp.tool()
async def search_papers(term: str, since_year: int = 2000) -> list[Paper]:
    """Search the abstracts of research papers."""
    response = await client.get("/search", params={"term": term, "from": since_year})
    if response.status_code != 200:
        raise ValueError(f"The search is unavailable ({response.status_code})")
    return [Paper.model_validate(hit) for hit in response.json()["result"]["hits"]]


if __name__ == "__main__":
    mcp.run(transport="stdio")
