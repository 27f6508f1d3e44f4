# Stands in for the services and for waiting, in a Python server. Each request still
# goes to the sandbox, so that the trace has it; only the reply is replaced.
# witness_test.go describes the variables.
import http.client
import io
import itertools
import json
import os
import threading
from pathlib import Path
from types import SimpleNamespace

replies = json.loads(Path(__file__).with_name("replies.json").read_text())
outcomes = itertools.cycle(os.environ["WITNESS_OUTCOMES"].split())


def reply_to(address, headers, broken):
    outcome = next(outcomes)
    if outcome == "reset":
        raise broken("connection reset by peer")
    if outcome != "200":
        return int(outcome), json.dumps({"message": f"refused {address} {dict(headers)}"}).encode()
    route = next((prefix for prefix in replies if address.startswith(prefix)), None)
    return 200, json.dumps(replies.get(route, {})).encode()


def replace_http_client():
    connection = http.client.HTTPSConnection
    real_request, real_getresponse = connection.request, connection.getresponse

    def request(self, method, url, body=None, headers={}, **options):
        self.asked = self.host + url, headers
        real_request(self, method, url, body, headers, **options)

    def getresponse(self):
        real_getresponse(self).read()
        status, body = reply_to(*self.asked, ConnectionResetError)
        raw = b"HTTP/1.1 %d Witness\r\nContent-Length: %d\r\n\r\n%s" % (status, len(body), body)
        response = http.client.HTTPResponse(SimpleNamespace(makefile=lambda _: io.BytesIO(raw)))
        response.begin()
        return response

    connection.request, connection.getresponse = request, getresponse


def replace_httpx():
    import httpx

    real = httpx.AsyncHTTPTransport.handle_async_request

    async def handle(self, request):
        await (await real(self, request)).aread()
        status, body = reply_to(request.url.host + request.url.raw_path.decode(), request.headers, httpx.ReadError)
        return httpx.Response(status, content=body)

    httpx.AsyncHTTPTransport.handle_async_request = handle


replace_http_client()
if "WITNESS_HTTPX" in os.environ:
    replace_httpx()
if "WITNESS_NO_WAIT" in os.environ:
    threading.Timer.start = lambda self: self.function(*self.args, **self.kwargs)
