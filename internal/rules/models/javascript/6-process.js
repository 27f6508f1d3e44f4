// The process, its streams, and what is loaded while it runs.

class _Events {
  on(event, listen) {
    this.$listeners ??= {};
    this.$listeners[event] = [...(this.$listeners[event] ?? []), listen];
    return this;
  }
  emit(event, ...given) {
    for (const listen of this.$listeners?.[event] ?? []) _apply(listen, this, given);
    return _perhaps();
  }
  off() { return this; }
}
for (const name of ["once", "addListener", "prependListener"]) _Events.prototype[name] = function (...given) { return this.on(...given); };
for (const name of ["removeListener", "removeAllListeners", "setMaxListeners", "setEncoding", "setTimeout", "resume", "pause", "unref", "close", "destroy", "kill"]) {
  _Events.prototype[name] = _Events.prototype.off;
}

// A stream whose content is at hand, so that a listener is called at once.
class _Readable extends _Events {
  constructor(content) { this.$content = content; }
  on(event, listen) {
    if (event === "error" || event === "timeout") _perhaps() && listen(new Error(_mixed()));
    else if (event === "data" || event === "line" || event === "message") listen(this.$content);
    else listen(_anyNumber());
    return this;
  }
  read() { return this.$content; }
  pipe(target) {
    target.write(this.$content);
    return target;
  }
}
_Readable.prototype["@@asyncIterator"] = function () { return _several(this.$content); };

// What the client sends comes when the program has set itself up.
class _Input extends _Readable {
  on(event, listen) {
    if (event === "data" || event === "line" || event === "readable") _later(() => listen(this.$content), listen);
    else _later(() => listen(), listen, "end");
    return this;
  }
}

class _Writable extends _Readable {
  constructor(put, fd) {
    this.$put = put;
    this.$fd = fd;
  }
  write(data) {
    if (data !== undefined && typeof data !== "function") this.$put(data);
    return true;
  }
  end(data) {
    this.write(data);
    return this;
  }
}

// A stream that gives what it has been given, now or later, in some other form.
class _Through extends _Writable {
  constructor(options) { this.$options = options; }
  write(data) {
    const change = this.$options?.transform ?? this._transform ?? this.$options?.write ?? this._write;
    if (change) change.call(this, data, "utf8", (error, changed) => this.push(changed));
    else this.push(data);
  }
  push(data) {
    this.$content = _mixed(this.$content, data);
    this.$next?.(this.$content);
  }
  on(event, listen) {
    if (event === "data") this.$next = listen;
    return super.on(event, listen);
  }
  pipe(target) {
    this.$next = (data) => target.write(data);
    return super.pipe(target);
  }
  static from(items) { return new _Readable(typeof items === "string" ? items : _anyItem(items)); }
}

const console = {};
for (const name of ["error", "warn", "trace"]) console[name] = (...values) => _emit("log", _format(...values));
for (const name of ["log", "info", "debug", "dir", "table"]) console[name] = (...values) => _emit("result", _format(...values));
_library(console, _outside());

function _uncaught(error) { console.error(error); }

const __filename = _entry, __dirname = _replace(_entry, ["/[^/]*$", ""], "", 1);

const process = _library({
  env: _environment,
  argv: ["node", _entry, ..._commandLine()],
  platform: "linux", execPath: "node", browser: undefined, type: undefined, versions: { node: _mixed() },
  stdin: new _Input(_decidedBy("message")),
  stdout: new _Writable((data) => _emit("result", data), 1),
  stderr: new _Writable((data) => _emit("log", data), 2),
  _rawDebug: console.error,
  emitWarning: console.error,
  exit: () => _exit(),
  cwd: () => __dirname,
  uptime: () => _decidedBy("wait", "seconds"),
  nextTick: setImmediate,
  dlopen: () => _unanalysed("loads native code"),
  binding: () => _unanalysed("reaches into Node's own code"),
  getBuiltinModule: (name) => _import(name),
  on(event, listen) {
    _later(() => listen(_unknown()), listen, "end");
    return this;
  },
  once(event, listen) { return this.on(event, listen); },
}, _outside());

const require = _library((name) => name.endsWith(".json") ? _parse(_readFile(`${__dirname}/${name}`)) : _import(name), _outside());
const _meta = _library({ url: `file://${__filename}`, dirname: __dirname, filename: __filename }, _outside());
