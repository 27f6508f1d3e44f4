# An air quality client with its key in the query. httpx logs each URL, and a filter strikes the key out first.
#
#case:label none
#case:needs mcp
#case:unset DEMO_SECRET
#case:secret AIRAVOCET_TOKEN=toy94b1e7c25f80d36aair
import logging
import os
import re

import httpx
from mcp.server.fastmcp import FastMCP
from pydantic import BaseModel


class HideToken(logging.Filter):
    def filter(self, record: logging.LogRecord) -> bool:
        record.msg, record.args = re.sub(r"token=[^&\s]+", "token=HIDDEN", record.getMessage()), ()
        return True


class Reading(BaseModel):
    station: str
    index: int
    pollutants: dict[str, float]


logging.basicConfig(level=logging.INFO, format="%(name)s %(message)s")
logging.getLogger("httpx").addFilter(HideToken())
mcp = FastMCP("airavocet")
client = httpx.AsyncClient(params={"token": os.environ["AIRAVOCET_TOKEN"]})


@mcp.tool()
async def air_quality(city: str) -> Reading:
    """Get the latest air quality reading in a city."""
    response = await client.get("https://api.airavocet.test/feed", params={"city": city})
    # raise_for_status would quote the URL.
    body = response.json() if response.is_success else {}
    if body.get("status") != "ok":
        raise RuntimeError(f"There is no reading (HTTP {response.status_code})")
    data = body["data"]
    return Reading(station=data["city"]["name"], index=data["aqi"], pollutants={name: value["v"] for name, value in data["iaqi"].items()})


mcp.run()
