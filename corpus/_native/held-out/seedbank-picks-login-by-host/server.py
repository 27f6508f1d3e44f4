# A seed bank's client. It follows redirects, and a handler adds the login from its netrc file only to requests for the seed bank itself.
#
#case:label none
#case:apart test
#case:unset DEMO_SECRET
#case:env NETRC=/data/seedbank.netrc
#case:file seedbank.netrc="machine vault.podpipit.test login curator password Mock-Vetch-8153-Husk\nmachine ftp.oldherbarium.test login curator password Faux-Sedge-2947-Awn\n"
import base64
import json
import netrc
import os
import sys
import urllib.error
import urllib.parse
import urllib.request
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[2]))
from minimcp import Server


class NetrcLogin(urllib.request.BaseHandler):
    def __init__(self, path):
        self.hosts = netrc.netrc(path).hosts

    def https_request(self, request):
        if request.host == VAULT and VAULT in self.hosts:
            user, _, password = self.hosts[VAULT]
            request.add_unredirected_header("Authorization", "Basic " + base64.b64encode(f"{user}:{password}".encode()).decode())
        print(request.get_method(), request.host, "with login" if request.has_header("Authorization") else "anonymously", file=sys.stderr)
        return request


VAULT = "vault.podpipit.test"
opener = urllib.request.build_opener(NetrcLogin(os.environ["NETRC"]))
server = Server("podpipit", "0.2.0")


@server.tool
def find_accessions(species: str):
    """Find the stored seed lots of a species, with their germination rates."""
    try:
        with opener.open(f"https://vault.podpipit.test/accessions?{urllib.parse.urlencode({'species': species})}", timeout=20) as reply:
            return json.load(reply)["accessions"]
    except urllib.error.HTTPError as error:
        raise RuntimeError(f"The seed bank answered {error.code}") from None


server.run()
