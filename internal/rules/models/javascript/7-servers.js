// The MCP SDKs. Their methods are known by name, so that a copy which is bundled with a server is known too.

function _respond(value) { _emit("result", JSON.stringify(value)); }

function _serve(handler, given) {
  if (typeof handler !== "function") return _outside();
  _later(async () => {
    try {
      _respond(await handler(given, _outside(), _outside()));
    } catch (error) {
      _respond([error instanceof Error ? error.message : _text(error), error.data]);
    }
  }, handler);
  return _outside();
}

const _serverMethods = {
  setRequestHandler: (schema, handler) => _serve(handler, _decidedBy("message")),
  tool(name, ...rest) {
    _tool(name, typeof rest[0] === "string" ? rest[0] : rest[0]?.description);
    return _serve(rest.at(-1), _argument());
  },
  registerTool: (...given) => _serverMethods.tool(...given),
  addTool: (tool) => _serverMethods.tool(tool.name, tool, tool.execute),
  addResource: (resource) => _serve(resource.load, _argument()),
  addPrompt: (prompt) => _serve(prompt.load, _argument()),
  setNotificationHandler: (schema, handler) => _serve(handler, _decidedBy("message")),
  connect: async () => _outside(),
};
for (const name of ["resource", "registerResource", "prompt", "registerPrompt"]) _serverMethods[name] = (...given) => _serve(given.at(-1), _argument());
for (const name of ["sendLoggingMessage", "notification", "sendNotification", "createMessage", "elicitInput"]) {
  _serverMethods[name] = async (message) => {
    _respond(message);
    return _outside();
  };
}
_lookAlike("setRequestHandler setNotificationHandler assertCanSetRequestHandler", _serverMethods);
_lookAlike("setToolRequestHandlers setResourceRequestHandlers", _serverMethods);

// A validator gives back what it accepts.
const _schemaMethods = {
  parse: (value) => typeof value === "object" ? value : _unknown(value),
  safeParse: (data) => _perhaps() ? { success: true, data } : { success: false, error: _outside() },
};
_schemaMethods.parseAsync = _schemaMethods.parse;
_schemaMethods.safeParseAsync = _schemaMethods.safeParse;
_lookAlike("safeParse safeParseAsync optional nullable", _schemaMethods);

// The methods of a value that is not known. Any other gives back what it and its arguments hold.
const _unknownMethods = { ..._serverMethods, ..._schemaMethods, ..._listMethods };
delete _unknownMethods.connect;
for (const name of ["includes", "startsWith", "endsWith", "indexOf", "toLowerCase", "toUpperCase", "trim", "split", "replace", "replaceAll", "match", "charCodeAt"]) {
  _unknownMethods[name] = String.prototype[name];
}
for (const name of ["then", "catch", "finally"]) _unknownMethods[name] = Promise.prototype[name];
_kind("unknown", _copy(_unknownMethods, { has: () => _perhaps(), test: () => _perhaps(), hasOwnProperty: () => _perhaps() }));
