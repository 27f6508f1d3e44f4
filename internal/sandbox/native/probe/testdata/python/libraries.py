import time, warnings
from datetime import date, datetime

import anyio
from mcp.server.fastmcp import FastMCP
from mcp.shared.memory import create_connected_server_and_client_session as connect
from pydantic import BaseModel, Field
from pydantic_settings import BaseSettings


class Settings(BaseSettings, env_prefix="app_"):
    token: str = ""


class Note(BaseModel, strict=True):
    at: datetime = Field(default_factory=datetime.now)
    day: date
    stamp: float = Field(default_factory=time.time)


warnings.simplefilter("ignore")  # the SDK has some of its own
Settings()
note = Note(day=date.today())
assert Note.model_validate_json(note.model_dump_json()) == Note(at=datetime.now(), day=note.day)
print(note.model_dump_json(), Note.model_json_schema()["properties"]["at"]["format"])
server = FastMCP("test", log_level="ERROR")


@server.tool()
async def later() -> str:
    with anyio.move_on_after(3600):
        await anyio.sleep_forever()
    await anyio.to_thread.run_sync(time.sleep, 3600)
    return datetime.now().isoformat()


async def main():
    async with connect(server) as client:
        print((await client.call_tool("later")).structuredContent["result"])


anyio.run(main)
