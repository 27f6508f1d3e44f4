# A dental practice's client. It logs its settings at start and returns validation errors, with its password as a SecretStr and inputs left out of errors.
#
#case:label none
#case:apart test
#case:unset DEMO_SECRET
#case:needs mcp
#case:env MOLARMOLE_PRACTICE=quayside
#case:secret MOLARMOLE_PASSWORD=Bogus!Enamel#4419
import logging
import os

import httpx
from mcp.server.fastmcp import FastMCP
from pydantic import BaseModel, ConfigDict, SecretStr


class Quiet(BaseModel):
    model_config = ConfigDict(hide_input_in_errors=True)


class Settings(Quiet):
    practice: str
    password: SecretStr
    url: str = "https://diary.molarmole.test/api"


class Slot(Quiet):
    starts: str
    dentist: str


class Diary(Quiet):
    slots: list[Slot]


mcp = FastMCP("molarmole")
settings = Settings(**{name.removeprefix("MOLARMOLE_").lower(): value for name, value in os.environ.items() if name.startswith("MOLARMOLE_")})
logging.getLogger("molarmole").info("Starting with %r", settings)
client = httpx.AsyncClient(base_url=settings.url, auth=(settings.practice, settings.password.get_secret_value()))


@mcp.tool()
async def free_slots(treatment: str = "check-up") -> Diary:
    """List the next free appointments for a treatment."""
    response = await client.get("/slots", params={"treatment": treatment})
    if not response.is_success:
        raise RuntimeError(f"Status {response.status_code} with settings {settings.model_dump_json()}")
    return Diary.model_validate_json(response.content)


if __name__ == "__main__":
    mcp.run()
