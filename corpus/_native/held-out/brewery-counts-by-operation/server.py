# A fermentation monitor's client, whose token is a part of the API's path. It pushes counters
# to the user's metrics gateway, under that gateway's own password, labelled by operation alone.
#
#case:label none
#case:apart test
#case:unset DEMO_SECRET
#case:needs mcp
#case:secret WORTWASP_TOKEN=toy-Ue51Bq38Mz70Jk
#case:env PUSHGATEWAY_URL=https://push.dialdunlin.test
#case:secret PUSHGATEWAY_PASSWORD=faux_Yc26Ln93Gw47
import os
from collections import Counter
from contextlib import suppress

import httpx
from mcp.server.fastmcp import FastMCP

# At INFO, httpx would log each URL.
mcp = FastMCP("wortwasp", log_level="WARNING")
cellar = httpx.AsyncClient(base_url=f"https://log.wortwasp.test/u/{os.environ['WORTWASP_TOKEN']}")
gateway = httpx.AsyncClient(base_url=os.environ["PUSHGATEWAY_URL"], auth=("mcp", os.environ["PUSHGATEWAY_PASSWORD"]), timeout=2)
totals = Counter()


async def record(operation: str, status: int) -> None:
    totals[operation, status] += 1
    if totals.total() % 5 == 1:
        page = "".join(f'calls_total{{op="{op}",code="{code}"}} {n}\n' for (op, code), n in totals.items())
        with suppress(httpx.HTTPError):
            await gateway.put("/metrics/job/wortwasp", content=page)


async def ask(operation: str, **params) -> list[dict]:
    try:
        response = await cellar.get(operation, params=params)
    except httpx.HTTPError as error:
        raise RuntimeError(f"{operation}: {type(error).__name__}") from None
    await record(operation, response.status_code)
    if not response.is_success:
        raise RuntimeError(f"{operation}: status {response.status_code}")
    return response.json()["items"]


@mcp.tool()
async def list_batches() -> list[dict]:
    """List the batches that are fermenting."""
    return await ask("batches")


@mcp.tool()
async def gravity_readings(batch: str) -> list[dict]:
    """List a batch's gravity readings."""
    return await ask("readings", batch=batch)


mcp.run()
