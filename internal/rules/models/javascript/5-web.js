// URLs and fetch.

// Its entries are kept under their names, so that one can be replaced.
class URLSearchParams extends Map {
  constructor(source) {
    this.$all = {};
    if (!_isKnown(source) && typeof source !== "string") this.set(source, source);
    else if (typeof source === "string") {
      for (const pair of _split(_trimmed(source, "start", "?"), "&")) {
        const [name, value = ""] = _split(pair, "=", 1);
        if (pair !== "") this.set(decodeURIComponent(name), decodeURIComponent(value));
      }
    } else for (const [name, value] of _isList(source) || source instanceof Map ? source : _entries(source)) this.set(name, value);
  }
  get(name) { return _lookUp(this.$all, name, null); }
  set(name, value) { _store(this.$all, name, _text(value)); }
  append(name, value) { this.set(name, value); }
  getAll(name) { return [this.get(name)]; }
  sort() {}
  toString() { return _joined("&", _entries(this.$all).map(([name, value]) => `${name}=${encodeURIComponent(value)}`)); }
}
class FormData extends URLSearchParams { getHeaders() { return {}; } }
class Headers extends URLSearchParams {
  set(name, value) { _store(this.$all, name.toLowerCase(), _text(value)); }
  get(name) { return _lookUp(this.$all, name.toLowerCase(), null); }
  has(name) { return _has(this.$all, name.toLowerCase()); }
  delete(name) { _store(this.$all, name.toLowerCase()); }
}
class Blob {
  constructor(parts) { this.$text = _joined("", parts); }
  toString() { return this.$text; }
}

class URL {
  constructor(address, base) {
    // An address that is not known at all is taken to lie below its base.
    const isBelow = base !== undefined && !_hasScheme(address);
    this.href = isBelow ? _below(base, _text(address)) : address;
  }
  static canParse() { return _perhaps(); }
  set href(address) {
    const [scheme, user, password, host, port, path, query, fragment] = _address(address);
    _copy(this, { protocol: scheme, username: user, password, hostname: host, port: _slice(port, 1), pathname: path, hash: fragment });
    this.search = query;
  }
  get href() {
    const login = this.password ? `${this.username}:${this.password}@` : this.username ? `${this.username}@` : "";
    return `${this.protocol}//${login}${this.host}${this.pathname}${this.search}${this.hash}`;
  }
  set search(query) { this.$searchParams = new URLSearchParams(_oneText(query)); }
  get search() {
    const query = _oneText(this.searchParams);
    return query === "" ? "" : `?${query}`;
  }
  set host(host) { this.hostname = host; }
  get host() { return this.port ? `${this.hostname}:${this.port}` : this.hostname; }
  get origin() { return `${this.protocol}//${this.host}`; }
  toString() { return this.href; }
  toJSON() { return this.href; }
}
URL.prototype.$shown = URL.prototype.toString;

function _below(base, path) {
  const [scheme, user, password, host, port, file] = _address(base);
  if (scheme === "file:") return `file://${file}/../${path}`;
  return `${scheme}//${password ? `${user}:${password}@` : ""}${host}${port}/${_trimmed(path, "start", "/")}`;
}

// _send makes a request, and returns the reply's content and status.
function _send(method, url, headers, body) {
  const isText = typeof body === "string" || body instanceof URLSearchParams || body instanceof Blob || body instanceof Buffer;
  const content = _request(url, method ?? "GET", _inspect(headers instanceof Map ? headers.$all : headers), isText ? _text(body) : _inspect(body));
  return { content, status: _decidedBy("status", content) };
}

class Request {
  constructor(input, options) {
    _copy(this, input instanceof Request ? input : { url: _text(input) });
    _copy(this, options);
    this.headers = new Headers(this.headers);
  }
  clone() { return this; }
}

class Response {
  constructor(content, options) {
    this.$content = content;
    this.status = options?.status ?? 200;
    this.statusText = _mixed();
    this.headers = _unknown(content);
  }
  get ok() { return this.status < 400; }
  get body() { return this.$content; }
  async json() { return _parse(this.$content); }
  async text() { return _text(this.$content); }
  async arrayBuffer() { return this.$content; }
  async blob() { return this.$content; }
  clone() { return this; }
}

async function fetch(input, options) {
  const request = _isKnown(input) && input instanceof Request ? { ...input, ...options } : { ...options, url: _text(input) };
  const { content, status } = _send(request.method, request.url, request.headers, request.body);
  _mayThrow(new TypeError("fetch failed", { cause: _unknown() }));
  return _copy(new Response(content, { status }), { url: request.url });
}

class WebSocket {
  constructor(url, ...options) {
    this.$url = _text(url);
    this.$content = _send("GET", url, options).content;
  }
  send(data) { _send("GET", this.$url, undefined, data); }
  on(event, listen) { _later(() => listen(this.$content), listen); return this; }
  addEventListener(event, listen) { this.on(event, listen); }
}

const AbortController = _outside(), AbortSignal = _outside(), navigator = _outside();

// A copy of axios that is bundled with a server is known by its fields.
function _likeAxios(client) {
  const model = _import("axios").create(client.defaults);
  for (const step of client.interceptors.request.handlers ?? []) model.interceptors.request.use(step.fulfilled);
  for (const step of client.interceptors.response.handlers ?? []) model.interceptors.response.use(step.fulfilled, step.rejected);
  return model;
}
for (const method of ["create", "request", "get", "delete", "post", "put", "patch"]) {
  _lookAlike("interceptors defaults putForm", { [method](...given) { return _likeAxios(this)[method](...given); } });
}
