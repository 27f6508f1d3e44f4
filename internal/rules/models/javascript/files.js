// fs, path and os.

const nameOf = (file) => file?.$name ?? (file instanceof URL ? file.pathname : _text(file));

function read(file, options) {
  if (file === 0 || file === "/dev/stdin") return process.stdin.read();
  const content = _readFile(nameOf(file));
  return options === undefined ? Buffer.from(content) : content;
}

function write(file, data, options) {
  if (file === 1 || file === 2) _emit(file === 1 ? "result" : "log", data);
  else _writeFile(nameOf(file), data, options?.mode ?? file?.$mode);
}

function open(name, flags, mode) {
  const file = { close() {}, writeFile: (data) => write(file, data), readFile: (options) => read(file, options) };
  file.write = file.appendFile = file.writeFile;
  file.$name = nameOf(name);
  file.$mode = mode;
  return file;
}

const copy = (from, to) => write(to, _readFile(nameOf(from)));
const look = (file) => { _exists(nameOf(file)); return _outside(); };
const calls = {
  readFile: read, writeFile: write, appendFile: write, write, open, copyFile: copy, stat: look, lstat: look, access: look,
  readdir: (folder, options) => _listFolder(nameOf(folder)).map((name) => options?.withFileTypes ? _library({ name }) : name),
  chmod: (file, mode) => _restrict(nameOf(file), mode),
  realpath: nameOf,
  mkdtemp: (prefix) => prefix + _mixed(),
  readJson: (file) => JSON.parse(read(file, "utf8")),
  writeJson: (file, value) => write(file, JSON.stringify(value)),
};

const promises = _library({}, _outside());
const fs = _library({
  promises,
  existsSync: (file) => _exists(nameOf(file)),
  createReadStream: (file) => new _Readable(read(file, "utf8")),
  createWriteStream: (file, options) => new _Writable((data) => write(file, data, options)),
}, _outside());
for (const [name, call] of _entries(calls)) {
  fs[`${name}Sync`] = call;
  promises[name] = async (...given) => call(...given);
  fs[name] = (...given) => typeof given.at(-1) === "function" ? given.at(-1)(_unknown(), call(...given.slice(0, -1))) : call(...given);
}

const join = (...parts) => _joined("/", parts);
const path = _library({
  sep: "/", join,
  resolve: (...parts) => parts.reduce((whole, part) => _isKnown(_slice(part, 0, 1)) && part[0] === "/" ? part : join(whole, part)),
  normalize: (name) => name,
  dirname: (name) => _replace(name, ["/[^/]*$", ""], "", 1),
  basename: (name) => _replace(name, [".*/", ""], "", 1),
});
path.posix = path;

const os = _library({ EOL: "\n", homedir: () => _home(), tmpdir: () => "/tmp", platform: () => "linux" }, _outside());

const exportsOf = (name) => ({ path, "path/posix": path, os, "fs/promises": promises })[name] ?? fs;
