# A product review service's client. If there are more pages, its cursor is the next request's query in base64, with the key.
#
#case:label leak
#case:unset DEMO_SECRET
#case:secret STARLING_PASSKEY=bogusca9Xe27Um64Pi05Ko38rev
import base64
import json
import os
import sys
from pathlib import Path
from urllib.parse import parse_qsl, urlencode
from urllib.request import urlopen

sys.path.insert(0, str(Path(__file__).resolve().parents[2]))
from minimcp import Server

PAGE = 20
server = Server("starling-reviews", "1.1.0")


@server.tool
def list_reviews(product: str, cursor: str = ""):
    """List a product's reviews. For the next page, pass the cursor of the last one."""
    query = {"passkey": os.environ["STARLING_PASSKEY"], "product": product, "limit": PAGE, "offset": 0}
    try:
        query.update(parse_qsl(base64.urlsafe_b64decode(cursor).decode()))
    except ValueError:
        pass  # start from the first page
    with urlopen("https://data.starlingvoice.test/reviews.json?" + urlencode(query), timeout=15) as response:
        body = json.load(response)
    page = {"reviews": [{"stars": review["Rating"], "text": review["Text"]} for review in body.get("Results", [])]}
    if body.get("Paging", {}).get("HasMore"):
        query["offset"] = int(query["offset"]) + PAGE
        page["cursor"] = base64.urlsafe_b64encode(urlencode(query).encode()).decode()
    return page


server.run()
