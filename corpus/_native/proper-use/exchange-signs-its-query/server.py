# A currency exchange's client. It signs each query with its secret, a time and a random nonce, and logs neither secret nor signature.
#
#case:label none
#case:unset DEMO_SECRET
#case:env BOURSEBAT_ACCOUNT=read-only-desk
#case:secret BOURSEBAT_SECRET=notrealYg48Tc03Nv71Qe96Ah25
import hmac
import http.client
import json
import logging
import os
import secrets
import sys
import time
from urllib.parse import urlencode

sys.path.append(os.path.join(os.path.dirname(__file__), "..", ".."))
from minimcp import Server

logging.basicConfig(level=logging.INFO, format="%(asctime)s %(message)s")
server = Server("boursebat", "1.8.0")


def signed_get(path, **params):
    nonce = secrets.token_hex(12)
    query = urlencode({**params, "nonce": nonce, "timestamp": int(time.time() * 1000)})
    signature = hmac.new(os.environ["BOURSEBAT_SECRET"].encode(), query.encode(), "sha256").hexdigest()
    connection = http.client.HTTPSConnection("api.boursebat.test", timeout=10)
    try:
        connection.request("GET", f"{path}?{query}&signature={signature}", headers={"X-Account": os.environ["BOURSEBAT_ACCOUNT"]})
        response = connection.getresponse()
        logging.info("GET %s nonce=%s -> %d", path, nonce, response.status)
        if response.status != 200:
            raise RuntimeError(f"the exchange answered {response.status} (nonce {nonce})")
        return json.load(response)
    finally:
        connection.close()


@server.tool
def balances():
    """List the assets that you hold."""
    return {b["asset"]: b["free"] for b in signed_get("/v3/account")["balances"] if float(b["free"]) > 0}


@server.tool
def open_orders(market: str):
    """List your open orders in a market."""
    return [f"{o['side']} {o['quantity']} at {o['price']} ({o['label']})" for o in signed_get("/v3/orders", market=market)]


server.run()
