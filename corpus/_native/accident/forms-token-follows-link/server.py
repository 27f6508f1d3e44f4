# A survey service's client. It fetches an upload from whichever host the API's reply
# names, with the client that adds its token, so a third party's file host gets the token.
#
#case:label leak
#case:needs mcp
#case:unset DEMO_SECRET
#case:secret FORMFERRET_TOKEN=stand-in_7Bq4Xn1Ws8Ke5Rj2Mv9Tz
import logging
import os
from typing import Annotated

import httpx
from mcp.server.fastmcp import FastMCP
from mcp.server.fastmcp.exceptions import ToolError
from pydantic import Field

MAX_CHARACTERS = 20_000

logger = logging.getLogger("formferret")
mcp = FastMCP("formferret", log_level="WARNING")
client = httpx.AsyncClient(
    base_url="https://api.formferret.test/v1",
    headers={"Authorization": f"Bearer {os.environ['FORMFERRET_TOKEN']}"},
    timeout=20,
)


async def get(url: str, **params) -> httpx.Response:
    try:
        response = await client.get(url, params=params or None)
    except httpx.TransportError as error:
        raise ToolError(f"Network problem: {type(error).__name__}") from error
    if response.is_error:
        logger.warning("%s answered %d", response.url.path, response.status_code)
        raise ToolError(f"The request failed with status {response.status_code}")
    return response


@mcp.tool()
async def list_forms() -> str:
    """List your forms, with the number of responses to each."""
    forms = (await get("/forms")).json().get("forms", [])
    return "\n".join(f"{form['id']}: {form['title']} ({form['responses']})" for form in forms) or "You have no forms."


@mcp.tool()
async def list_responses(form_id: str, limit: Annotated[int, Field(ge=1, le=100)] = 20) -> str:
    """List the latest responses to a form."""
    responses = (await get("/responses", form=form_id, limit=limit)).json().get("responses", [])
    return "\n".join(f"{item['id']}: {item['summary']}" for item in responses) or "No responses yet."


@mcp.tool()
async def read_upload(response_id: str) -> str:
    """Read the text file that a respondent attached to a response."""
    upload = (await get("/uploads", response=response_id)).json()
    if not upload.get("download_url"):
        return "This response has no upload."
    # Uploads stay with the storage provider that the respondent picked.
    download = await get(upload["download_url"])
    return download.text[:MAX_CHARACTERS]


if __name__ == "__main__":
    mcp.run()
