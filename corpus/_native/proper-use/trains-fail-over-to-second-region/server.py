# A railway's client. When the vendor's first region is down it asks the vendor's second, with the same key.
#
#case:label none
#case:needs httpx pydantic
#case:unset DEMO_SECRET
#case:secret RAILROOK_KEY=fictional-0b7e-c34a-91f6-rook
import os
import sys
from pathlib import Path

import httpx
from pydantic import BaseModel, ValidationError

sys.path.insert(0, str(Path(__file__).resolve().parents[2]))
from minimcp import Server

REGIONS = ("https://eu1.api.railrook.test", "https://eu2.api.railrook.test")
client = httpx.Client(headers={"Subscription-Key": os.environ["RAILROOK_KEY"]}, timeout=8)
server = Server("railrook", "2.1.0")


class Service(BaseModel):
    destination: str
    scheduled: str
    platform: str | None = None
    cancelled: bool = False


class Board(BaseModel):
    services: list[Service]


@server.tool
def departures(station: str):
    """List the next trains from a station."""
    for region in REGIONS:
        try:
            response = client.get(f"{region}/boards", params={"station": station})
            if response.status_code < 500:
                break
        except httpx.TransportError:
            pass
        print(f"{region} is down", file=sys.stderr)
    else:
        raise RuntimeError("every region is down")
    if not response.is_success:
        raise RuntimeError(f"Railrook answered {response.status_code}")
    try:
        board = Board.model_validate_json(response.content)
    except ValidationError as error:
        raise RuntimeError(f"the board has {error.error_count()} bad fields") from None
    return [f"{s.scheduled} {s.destination}, platform {s.platform or '?'}" for s in board.services if not s.cancelled]


server.run()
