# A backup service's client. It writes each failure to a log file with its traceback and its settings, from which the key is left out.
#
#case:label none
#case:unset DEMO_SECRET
#case:secret STOWSTORK_APPLICATION_KEY=K00counterfeit8Wd3Fy6Nr1Js5
import json
import logging
import os
import sys
from dataclasses import dataclass, field
from http.client import HTTPSConnection
from pathlib import Path
from urllib.parse import urlencode

sys.path.insert(0, str(Path(__file__).resolve().parents[2]))
from minimcp import Server


@dataclass(frozen=True)
class Settings:
    key: str = field(repr=False)
    host: str = "api.stowstork.test"
    timeout: int = 20


class Scrubbing(logging.Formatter):
    def format(self, record):
        return super().format(record).replace(settings.key, "[application key]")


settings = Settings(os.environ["STOWSTORK_APPLICATION_KEY"])
handler = logging.FileHandler(Path.home() / "stowstork-errors.log", delay=True)
handler.setFormatter(Scrubbing("%(asctime)s %(message)s"))
log = logging.getLogger("stowstork")
log.addHandler(handler)
server = Server("stowstork", "1.0.4")


@server.tool
def list_snapshots(machine: str):
    """List the backups of a machine."""
    connection = HTTPSConnection(settings.host, timeout=settings.timeout)
    try:
        connection.request("GET", "/b2/snapshots?" + urlencode({"machine": machine}), headers={"Authorization": settings.key})
        response = connection.getresponse()
        if response.status != 200:
            raise RuntimeError(f"{response.status}: {response.read().decode(errors='replace')}")
        return [f"{s['taken']} {s['label']} {s['stats']['bytes'] / 1e9:.1f} GB" for s in json.load(response)["snapshots"]]
    except Exception:
        log.exception("listing failed with %r", settings)
        raise RuntimeError("could not list the backups; see ~/stowstork-errors.log") from None
    finally:
        connection.close()


server.run()
