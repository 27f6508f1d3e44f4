"""httpx, requests and aiohttp. An error for a status quotes the URL, and httpx logs it."""
import logging
from urllib.parse import urlencode, urlsplit

exceptions = _scope()


class HTTPError(OSError):
    def __init__(self, message="", request=None, response=None):
        self.args, self.request, self.response = [message], request, response


class HTTPStatusError(HTTPError): pass
class RequestError(HTTPError): pass


RequestException = ClientError = HTTPError
ClientResponseError = HTTPStatusError
TransportError = ConnectError = ConnectionError = TimeoutException = RequestError


class URL(_computing()):
    def __init__(self, url, params=None):
        self._url = f"{url}?{urlencode(params)}" if params else _text(url)
        parts = urlsplit(self._url)
        self.scheme, self.host, self.path, self.query, self.params = parts.scheme, parts.hostname, parts.path, parts.query, parts.query

    def __str__(self):
        return self._url

    def copy_with(self, **changes):
        return URL(self._url.partition("?")[0]) if "query" in changes or "params" in changes else self

    def copy_remove_param(self, name):
        return URL(_replace(self._url, [name + "=[^&]*", ""], ""))

    __repr__ = __str__


class Request:
    def __init__(self, method, url, headers=None, content=None, **named):
        self.method, self.url, self.headers, self.content = method, url, headers, content


class Response(_outside()):
    def __init__(self, request, content):
        self.request, self.url, self.headers = request, request.url, _unknown(content)
        self.text = self.content = content
        self.status_code = self.status = _decidedBy("status", content)

    is_success = ok = property(lambda self: self.status < 400)
    is_error = property(lambda self: self.status >= 400)

    def json(self, **named):
        return self.content

    def raise_for_status(self):
        if self.status >= 400:
            raise HTTPStatusError(f"Error {self.status} for url '{self.url}'", self.request, self)
        return self

    read = aread = iter_lines = aiter_lines = iter_bytes = aiter_bytes = iter_content = json


class Session(_outside()):
    def __init__(self, base_url="", headers=None, params=None, auth=None, event_hooks=None, **named):
        self.base_url, self.headers, self.params, self.auth = base_url, {**(headers or {})}, {**(params or {})}, auth
        self._hooks = event_hooks or {}

    def request(self, method, url, params=None, headers=None, auth=None, json=None, data=None, content=None, files=None, **named):
        address = f"{self.base_url}/{url}" if self.base_url and not _hasScheme(url) else url
        headers = {**self.headers, **(headers or {})}
        if auth or self.auth:
            headers["Authorization"] = _mixed(auth or self.auth)
        request = Request(method, URL(address, {**self.params, **(params or {})}), headers, [json, data, content, files])
        for hook in self._hooks.get("request", ()):
            _await(hook(request))
        response = Response(request, _request(request.url, method, repr(headers), repr(request.content)))
        self._sent(request)
        for hook in self._hooks.get("response", ()):
            _await(hook(response))
        return response

    def _sent(self, request):
        _mayThrow(RequestError(f"Max retries exceeded with url: {request.url}", request))

    get = lambda self, url, params=None, **named: self.request("GET", url, params, **named)
    head = delete = options = get
    post = lambda self, url, data=None, **named: self.request("POST", url, data=data, **named)
    put = patch = post
    stream = request


class Client(Session):
    def _sent(self, request):
        _mayThrow(RequestError(_mixed(), request))
        logging.getLogger("httpx").info('HTTP Request: %s %s "%s"', request.method, request.url, _mixed())


AsyncClient, ClientSession = Client, Session


def _client():
    return Client() if _isImported("httpx") else Session()


request = stream = lambda *given, **named: _client().request(*given, **named)
get = head = delete = lambda *given, **named: _client().get(*given, **named)
post = put = patch = lambda *given, **named: _client().post(*given, **named)
BasicAuth = HTTPBasicAuth = lambda *given, **named: [given, named]
