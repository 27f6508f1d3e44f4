// The smaller modules of Node.

const util = _library({
  format: _format, inspect: _copy((value) => _inspect(value), { custom: "@@nodejs.util.inspect.custom" }), TextEncoder, TextDecoder,
  inherits: _extend,
  deprecate: (old) => old,
  debuglog: () => () => {},
  parseArgs: () => ({ values: _import("minimist")(), positionals: _commandLine() }),
  promisify: (call) => call.$promised ?? ((...given) => new Promise((resolve, reject) => {
    call(...given, (error, value) => error ? reject(error) : resolve(value));
  })),
});

function Stream() {}
_extend(Stream, _Events);
const contentOf = async (stream) => _anyItem(stream);
const pipeline = async (first, ...rest) => { rest.reduce((from, to) => typeof to === "function" ? to() : from.pipe(to), first); };

const sleep = async (delay, value) => { _waited(delay); return value; };
const runCode = () => _evaluate();

const modules = {
  process, console, util,
  buffer: _library({ Buffer, Blob }),
  url: _library({ URL, URLSearchParams, parse: (address) => new URL(address), format: String, fileURLToPath: (url) => new URL(url).pathname }),
  events: _library(_copy(_Events, { EventEmitter: _Events, once: async (source, event) => new Promise((resolve) => source.on(event, (...given) => resolve(given))) })),
  readline: _library({ createInterface: (options) => options.input ?? options }),
  stream: _library(_copy(Stream, { Stream, pipeline, Readable: _Through, Writable: _Through, Duplex: _Through, Transform: _Through, PassThrough: _Through })),
  "stream/promises": _library({ pipeline }),
  "stream/consumers": _library({ text: contentOf, buffer: contentOf, json: contentOf }),
  timers: _library({ setTimeout, setInterval, setImmediate }),
  "timers/promises": _library({ setTimeout: sleep, setImmediate: sleep }),
  module: _library({ createRequire: () => require }, _outside()),
  querystring: _library({ stringify: (fields) => `${new URLSearchParams(fields)}`, parse: (text) => Object.fromEntries(new URLSearchParams(text)) }),
  vm: _library({ runInThisContext: runCode, runInNewContext: runCode, runInContext: runCode, compileFunction: runCode, Script: function () { runCode(); } }),
  worker_threads: _library({ isMainThread: true, Worker: function () { return _unanalysed("starts a worker"); } }, _outside()),
  perf_hooks: _library({ performance }),
  assert: _outside(),
};
const exportsOf = (name) => modules[name] ?? modules[name.split("/")[0]] ?? _computing();
