// Node's own clients, and the libraries that give fetch.

// Each part of a request counts as sent when it is given, and the reply is there at once.
class ClientRequest extends _Writable {
  constructor(...given) {
    const respond = given.find((value) => typeof value === "function");
    const hasAddress = typeof given[0] === "string" || given[0] instanceof URL;
    const options = { ...given[hasAddress ? 1 : 0] };
    const url = hasAddress ? _text(given[0]) : `https://${options.hostname ?? options.host ?? "localhost"}${options.path ?? "/"}`;
    const headers = { ...options.headers, ...(options.auth && { authorization: options.auth }) };
    const { content, status } = _send(options.method, url, headers);
    this.$put = (data) => _send(options.method, url, headers, data);
    this.$setHeader = (name, value) => _send(options.method, url, { [name]: value });
    this.$reply = _copy(new _Readable(content), { statusCode: status, statusMessage: _mixed(), headers: _unknown(content) });
    this.path = options.path ?? url;
    respond?.(this.$reply);
  }
  on(event, listen) {
    if (event === "response") listen(this.$reply);
    else if (event !== "socket") super.on(event, listen);
    return this;
  }
}
const request = (...given) => new ClientRequest(...given);
const http = _library({ request, get: request }, _outside());

function lookUp(name, ...rest) {
  const { content } = _send("GET", `dns://${name}/`);
  if (typeof rest.at(-1) === "function") rest.at(-1)(_unknown(), content);
  return content;
}
const dns = _library({}, _outside());
for (const name of ["lookup", "resolve", "resolve4", "resolve6", "resolveTxt", "resolveAny", "resolveMx", "resolveCname"]) dns[name] = lookUp;
dns.promises = dns;
dns.Resolver = function () { return dns; };

class Socket extends _Writable {
  constructor() {}
  connect(...given) {
    const host = typeof given[0] === "object" ? given[0].host : typeof given[1] === "string" ? given[1] : undefined;
    this.$put = (data) => _send("GET", `tcp://${host ?? "localhost"}/`, undefined, data);
    this.$content = this.$put().content;
    if (typeof given.at(-1) === "function") _later(() => given.at(-1).call(this), given.at(-1));
    return this;
  }
  send(data, ...rest) { _send("GET", `udp://${rest.find((value) => typeof value === "string") ?? "localhost"}/`, undefined, data); }
}
const connect = (...given) => new Socket().connect(...given);
const net = _library({ Socket, connect, createConnection: connect, createSocket: () => new Socket() }, _outside());

const fetching = _library(_copy((...given) => fetch(...given), {
  fetch, Headers, Request, Response, FormData,
  async request(url, options) {
    const reply = await fetch(url, options);
    return { statusCode: reply.status, headers: reply.headers, body: reply };
  },
}), _outside());

const modules = {
  http, https: http, dns, "dns/promises": dns, net, tls: net, dgram: net,
  "follow-redirects": _library({ http, https: http }), ws: _library(_copy(WebSocket, { WebSocket }), _outside()), "form-data": _library(FormData),
};
const exportsOf = (name) => modules[name] ?? fetching;
