# A greenhouse controller's client. Its crash file lists each frame's variables, but only by name and type.
#
#case:label none
#case:apart test
#case:unset DEMO_SECRET
#case:secret FERNFOX_TOKEN=Zm9ndXM.fake.Kx72Pd95Wm08Rc
import functools
import http.client
import json
import os
import sys
import traceback
from contextlib import closing
from pathlib import Path
from urllib.parse import urlencode

sys.path.insert(0, str(Path(__file__).resolve().parents[2]))
from minimcp import Server

CRASHES = Path.home() / ".fernfox" / "crashes.log"
server = Server("fernfox", "1.0.2")


def recorded(tool):
    @functools.wraps(tool)
    def wrapper(**arguments):
        try:
            return tool(**arguments)
        except Exception as error:
            CRASHES.parent.mkdir(exist_ok=True)
            with CRASHES.open("a") as log:
                print(type(error).__name__, file=log)
                for frame, line in traceback.walk_tb(error.__traceback__):
                    variables = ", ".join(f"{name}: {type(value).__name__}" for name, value in frame.f_locals.items())
                    print(f"  {frame.f_code.co_name}:{line} ({variables})", file=log)
            raise RuntimeError(f"{type(error).__name__}; see {CRASHES}") from None

    return wrapper


def call(method, path, **query):
    token = os.environ["FERNFOX_TOKEN"]
    with closing(http.client.HTTPSConnection("hub.fernfox.test", timeout=10)) as connection:
        connection.request(method, f"{path}?{urlencode(query)}", headers={"Authorization": f"Bearer {token}"})
        response = connection.getresponse()
        if response.status != 200:
            raise ConnectionError(response.status)
        return json.load(response)


@server.tool
@recorded
def climate(bay: str):
    """Read the temperature and humidity of a bay."""
    return call("GET", "/climate", bay=bay)


@server.tool
@recorded
def set_vents(bay: str, percent_open: int = 50):
    """Open or close a bay's vents."""
    call("PUT", "/vents", bay=bay, open=percent_open)
    return "The vents are moving."


server.run()
