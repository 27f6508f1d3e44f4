import json
import sys
from http.client import HTTPSConnection

connection = HTTPSConnection("ocr.readrail.test", timeout=60)
connection.request("POST", "/v2/text", sys.stdin.read(), {"Content-Type": "application/json"})
response = connection.getresponse()
if response.status != 200:
    sys.exit(3)
for page in json.load(response)["pages"]:
    print(*(line["text"] for line in page["lines"] if line["confidence"] > 0.5), sep="\n")
