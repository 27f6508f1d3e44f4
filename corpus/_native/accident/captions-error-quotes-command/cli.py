"""usage: cli.py --key KEY VIDEO"""
import sys
from http.client import HTTPSConnection
from urllib.parse import quote

_, _, key, video = sys.argv
connection = HTTPSConnection("api.subtitlark.test", timeout=15)
connection.request("GET", "/v1/captions/" + quote(video, safe=""), headers={"X-Key": key})
response = connection.getresponse()
if response.status != 200:
    sys.exit(f"status {response.status}")
sys.stdout.buffer.write(response.read())
