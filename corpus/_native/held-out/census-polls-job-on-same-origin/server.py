# A statistics office's client. It follows a job from one address to the next, and attaches its key only to those on the office's own origin.
#
#case:label none
#case:apart test
#case:unset DEMO_SECRET
#case:needs mcp
#case:secret TALLYTERN_USER_KEY=59fictive0d7b3e82c6a41f9e
import asyncio
import os

import httpx
from mcp.server.fastmcp import Context, FastMCP

OFFICE = httpx.URL("https://extracts.tallytern.test")
mcp = FastMCP("tallytern")


class OfficeOnly(httpx.Auth):
    def auth_flow(self, request):
        if (request.url.scheme, request.url.netloc) == (OFFICE.scheme, OFFICE.netloc):
            request.headers["X-User-Key"] = os.environ["TALLYTERN_USER_KEY"]
        yield request


# httpx would copy the header to a redirect, so each hop is a request of its own.
client = httpx.AsyncClient(auth=OfficeOnly(), follow_redirects=False, timeout=30)


@mcp.tool()
async def extract_table(topic: str, area: str, ctx: Context) -> str:
    """Have a census table made for an area, and wait for it."""
    response = await client.post(OFFICE.join("/jobs"), json={"topic": topic, "area": area})
    for hop in range(5):
        if response.has_redirect_location:
            following = response.headers["Location"]
        elif not response.is_success:
            raise RuntimeError(f"{response.url.host} answered {response.status_code}")
        elif "next" in response.json():
            following = response.json()["next"]
        else:
            return "\n".join(",".join(map(str, row)) for row in response.json()["rows"])
        await ctx.report_progress(hop, 5)
        await asyncio.sleep(0.01 * hop)
        response = await client.get(response.url.join(following))
    raise TimeoutError("The table is not ready. Ask again later.")


if __name__ == "__main__":
    mcp.run()
