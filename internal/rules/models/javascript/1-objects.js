// Objects, functions and errors, and what the translator and the bundler call.

const window = undefined, document = undefined, Deno = undefined, Bun = undefined, define = undefined;
const globalThis = _globals, global = _globals, NaN = _anyNumber(), Infinity = 1e308;

function _extend(child, parent) {
  _inherit(child.prototype, parent.prototype);
  _inherit(child, parent);
}

function _keep() {}

// A library has members that its model lacks.
function _library(members, rest = _computing()) {
  members.$__esModule = true;
  members.$default = members;
  return _inherit(members, _inherit({}, rest));
}

function _lazyModules(kind) {
  if (kind === "_toESM") return (module, isForNode) => _inherit({ default: isForNode || !module.__esModule ? module : module.default }, module);
  return (bodies) => {
    const module = { exports: {} };
    let hasRun = false;
    return () => {
      if (!hasRun) _forGood(() => {
        hasRun = true;
        _await(_entries(bodies)[0][1](module.exports, module));
      });
      return module.exports;
    };
  };
}

function Object(value) { return value ?? {}; }
_kind("object", Object.prototype);
_copy(Object.prototype, {
  hasOwnProperty(key) { return _has(this, key); },
  propertyIsEnumerable(key) { return _has(this, key); },
  isPrototypeOf(value) { return _isInstance(value, this); },
  valueOf() { return this; },
  toString() {
    if (this === undefined) return "[object Undefined]";
    if (this === null) return "[object Null]";
    if (!_isKnown(this) && !_isCertain(typeof this === "string")) return _mixed();
    const kind = _isList(this) ? "Array" : { string: "String", number: "Number", boolean: "Boolean", function: "Function" }[typeof this];
    return `[object ${kind ?? "Object"}]`;
  },
});
_copy(Object, {
  keys: (object) => _keys(object),
  getOwnPropertyNames: (object) => _keys(object),
  getOwnPropertySymbols: () => [],
  entries: (object) => _entries(object),
  values: (object) => _entries(object).map((entry) => entry[1]),
  hasOwn: (object, key) => _has(object, key),
  is: (a, b) => a === b,
  freeze: (object) => object,
  seal: (object) => object,
  preventExtensions: (object) => object,
  isFrozen: () => false,
  isExtensible: () => true,
  getPrototypeOf: (object) => _parent(object),
  setPrototypeOf: (object, parent) => _inherit(object, parent),
  create: (parent, fields) => Object.defineProperties(_inherit({}, parent), fields),
  assign(target, ...sources) {
    for (const source of sources) _copy(target, source);
    return target;
  },
  fromEntries(entries) {
    const object = {};
    for (const [key, value] of entries) _store(object, key, value);
    return object;
  },
  getOwnPropertyDescriptor: (object, key) => _has(object, key) ? { get: () => object[key], enumerable: true, configurable: true } : undefined,
  getOwnPropertyDescriptors: (object) => Object.fromEntries(_keys(object).map((key) => [key, Object.getOwnPropertyDescriptor(object, key)])),
  defineProperty(object, key, field) {
    const name = field.enumerable || _has(object, key) ? key : `#${key}`;
    _put(object, name, field.get || field.set ? _accessor(field.get, field.set) : field.value);
    return object;
  },
  defineProperties(object, fields) {
    for (const [key, field] of _entries(fields)) Object.defineProperty(object, key, field);
    return object;
  },
});

function _objectText(object) {
  return typeof object === "function" || !object.toString ? _mixed() : object.toString();
}

function _evaluate(...code) {
  if (code[0] === "return this") return () => _globals;
  return _unanalysed("runs code that is built at run time");
}
const eval = _evaluate;
function Function(...code) { return _evaluate(...code); }
_kind("function", _inherit(Function.prototype, Object.prototype));
_copy(Function.prototype, {
  call(self, ...given) { return _apply(this, self, given); },
  apply(self, given) { return _apply(this, self, given); },
  bind(self, ...first) { return (...rest) => _apply(this, self, [...first, ...rest]); },
});
const WebAssembly = { instantiate: () => _unanalysed("runs WebAssembly"), Instance: function () { return _unanalysed("runs WebAssembly"); } };

const Reflect = _library({
  get: (object, key) => object[key],
  set: (object, key, value) => { object[key] = value; return true; },
  has: (object, key) => _has(object, key),
  ownKeys: Object.keys,
  apply: (target, self, given) => _apply(target, self, given),
  construct: (target, given) => _construct(target, given),
  defineProperty: Object.defineProperty,
  getPrototypeOf: Object.getPrototypeOf,
});

// Only the traps for a call and for a field are followed.
function Proxy(target, traps) {
  if (typeof target === "function") return traps.apply ? (...given) => traps.apply(target, undefined, given) : target;
  if (!traps.get) return target;
  const proxy = _inherit({}, target);
  proxy.$trap = (name) => traps.get(target, name, proxy);
  return proxy;
}

function Symbol(description) { return { description }; }
_copy(Symbol, { iterator: "@@iterator", asyncIterator: "@@asyncIterator", toStringTag: "@@toStringTag", toPrimitive: "@@toPrimitive", for: (key) => `@@${key}` });

function Error(message, options) {
  const error = this ?? _inherit({}, Error.prototype);
  error.$message = message === undefined ? "" : _text(message);
  error.$stack = `Error: ${error.message}\n    at ${_mixed()}`;
  error.$cause = options?.cause;
  return error;
}
_copy(Error.prototype, { name: "Error", toString() { return `${this.name}: ${this.message}`; } });
Error.captureStackTrace = () => {};
class TypeError extends Error {}
class RangeError extends Error {}
class SyntaxError extends Error {}
class AggregateError extends Error {}

const _json = (object) => object.toJSON ? object.toJSON() : object;

function _replaced(holder, key, replacer, depth) {
  const value = replacer.call(holder, key, holder[key]?.toJSON ? holder[key].toJSON() : holder[key]);
  if (!_isKnown(value) || typeof value !== "object" || value === null || depth === 0) return value;
  const copy = _isList(value) ? [] : {};
  for (const name of _keys(value)) copy[name] = _replaced(value, name, replacer, depth - 1);
  return copy;
}

const JSON = {
  parse: (text) => _parse(text),
  stringify(value, replacer) {
    const listed = function (key, field) { return key === "" || _isList(this) || replacer.includes(key) ? field : undefined; };
    return _dump(replacer ? _replaced({ "": value }, "", _isList(replacer) ? listed : replacer, 5) : value, _json);
  },
};

const structuredClone = (value) => JSON.parse(JSON.stringify(value));

// What console.log prints of a value.
function _inspect(value) {
  if (typeof value === "string") return _text(value);
  return _dump(value, (object) => {
    const custom = object["@@nodejs.util.inspect.custom"];
    if (typeof custom === "function") return custom.call(object);
    if (object instanceof Error) return { stack: object.stack, message: object.message, cause: object.cause, ...object };
    return object.$shown ? object.$shown() : object;
  });
}

const _format = (...values) => _joined(" ", values.map((value) => _inspect(value)));
