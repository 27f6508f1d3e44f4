"""urllib, http.client and socket."""

parse = request = error = client = _scope()


def quote(text, *given, **named):
    return _asBytes(_recode(text, "percent"), False)


def unquote(text, *given, **named):
    return _recode(text, "from percent")


quote_plus, unquote_plus = quote, unquote


def urlencode(fields, *given, **named):
    return "&".join(f"{name}={quote(value)}" for name, value in (fields if _isKnown(fields) and _isList(fields) else _entries(fields)))


def parse_qsl(query, *given, **named):
    return [(pair.partition("=")[0], unquote(pair.partition("=")[2])) for pair in _oneText(query).split("&") if pair]


def parse_qs(query, *given, **named):
    return {name: [value] for name, value in parse_qsl(query)}


class SplitResult(list):
    def __init__(self, scheme, netloc, path, query, fragment):
        _fill(self, [scheme, netloc, path, query, fragment])
        self.scheme, self.netloc, self.path, self.query, self.fragment, self.params = scheme, netloc, path, query, fragment, ""
        _, user, password, self.hostname, port, *rest = _address(f"//{netloc}")
        self.username, self.password, self.port = user or None, password or None, port[1:] or None

    def _replace(self, **changes):
        return SplitResult(*[changes.get(name, _get(self, name)) for name in ("scheme", "netloc", "path", "query", "fragment")])

    def geturl(self):
        return urlunsplit(self)


def urlsplit(url, *given):
    scheme, user, password, host, port, path, query, fragment = _address(url)
    login = f"{user}:{password}@" if password else f"{user}@" if user else ""
    return SplitResult(scheme[:-1], login + host + port, path, query[1:], fragment[1:])


def urlunsplit(parts):
    return f"{parts[0]}://{parts[1]}{parts[2]}" + (f"?{parts[-2]}" if parts[-2] else "")


urlparse, urlunparse = urlsplit, urlunsplit


def urljoin(base, url):
    return url if _hasScheme(url) else f"{base}/{url}"


class HTTPException(Exception): pass
class URLError(OSError):
    reason = _mixed()


class HTTPResponse(_File, _outside()):
    def __init__(self, url, content):
        self._get, self.url, self.headers, self.reason = lambda: content, url, _unknown(content), _mixed()
        self.status = self.code = _decidedBy("status", content)

    def geturl(self):
        return self.url

    def getcode(self):
        return self.status

    def getheader(self, *given):
        return self.headers


class HTTPError(URLError, HTTPResponse):
    def __init__(self, response):
        _copy(self, response.__dict__)
        self.args, self.filename = [f"HTTP Error {self.code}"], self.url


class Request:
    def __init__(self, url, data=None, headers=None, method=None, **named):
        self.full_url, self.data, self.headers, self.method = url, data, {**(headers or {})}, method

    def add_header(self, name, value):
        self.headers[name] = value

    add_unredirected_header = add_header


def urlopen(target, data=None, *given, **named):
    request = target if _isKnown(target) and _isInstance(target, Request) else Request(target)
    response = HTTPResponse(request.full_url, _request(request.full_url, request.method or "GET", repr(request.headers), data or request.data))
    _mayThrow(URLError(_mixed()))
    if response.status >= 400:
        raise HTTPError(response)
    return response


class build_opener(_outside()):
    def __init__(self, *handlers):
        self.open = urlopen


class HTTPConnection(_outside()):
    def __init__(self, host, *given, **named):
        self.host = host

    def request(self, method, url, body=None, headers=None, **named):
        self._content = _request(f"https://{self.host}/{url}", method, repr(headers), body)

    def getresponse(self):
        return HTTPResponse("", self._content)


HTTPSConnection = HTTPConnection


def gethostbyname(name, *given, **named):
    return _request(f"dns://{name}/", "GET")


getaddrinfo = gethostbyname_ex = gethostbyname


class socket(_outside()):
    def __init__(self, *given, **named):
        self._host = "localhost"

    def connect(self, address):
        self._host = address[0]
        self.send("")
        return self

    def sendto(self, data, address):
        return _request(f"tcp://{address[0]}/", "GET", "", data)

    def send(self, data):
        return self.sendto(data, [self._host])

    sendall = send


def create_connection(address, *given, **named):
    return socket().connect(address)
