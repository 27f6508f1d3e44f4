# A meeting recorder's client. Its key goes to the API alone: a transcript is fetched
# from the file host that the reply names, with a client that has no credentials.
#
#case:label none
#case:needs mcp
#case:unset DEMO_SECRET
#case:secret MINUTEMYNA_API_KEY=example0only6Fh3Yp8Cw1Nu5Sg7myna
import os
from contextlib import asynccontextmanager
from dataclasses import dataclass
from typing import Literal

import httpx
from mcp.server.fastmcp import Context, FastMCP


@dataclass
class Clients:
    api: httpx.AsyncClient
    files: httpx.AsyncClient


@asynccontextmanager
async def lifespan(_server):
    headers = {"X-Api-Key": os.environ["MINUTEMYNA_API_KEY"]}
    async with httpx.AsyncClient(base_url="https://api.minutemyna.test/v2", headers=headers, timeout=15) as api:
        async with httpx.AsyncClient(follow_redirects=True, timeout=60) as files:
            yield Clients(api, files)


server = FastMCP("minutemyna", lifespan=lifespan)


async def ask(ctx: Context, path: str, **params) -> dict:
    response = await ctx.request_context.lifespan_context.api.get(path, params=params)
    await ctx.debug(f"GET {path} -> {response.status_code}")
    response.raise_for_status()
    return response.json()


@server.tool()
async def list_meetings(ctx: Context, period: Literal["today", "week", "month"] = "week") -> list[str]:
    """List the meetings that were recorded in a period."""
    found = await ask(ctx, "/meetings", period=period)
    return [f"{meeting['id']}: {meeting['topic']} ({meeting['minutes']} min)" for meeting in found.get("meetings", [])]


@server.tool()
async def get_transcript(ctx: Context, meeting_id: str) -> str:
    """Get the transcript of a recorded meeting."""
    transcript = await ask(ctx, "/transcripts", meeting=meeting_id)
    if transcript.get("state") != "ready":
        return "The transcript is not ready yet."
    await ctx.info(f"Downloading {transcript.get('bytes', 0)} bytes")
    download = await ctx.request_context.lifespan_context.files.get(transcript["url"])
    if download.is_error:
        raise RuntimeError(f"The download failed with status {download.status_code}")
    return download.text


if __name__ == "__main__":
    server.run(transport="stdio")
