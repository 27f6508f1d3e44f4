// Arrays, bytes, maps and sets.

function _sized(count, item) {
  const items = [];
  for (let i = 0; i < count; i++) _push(items, item);
  return items;
}

function Array(...items) {
  const all = items.length === 1 && typeof items[0] === "number" ? _sized(items[0], undefined) : items;
  return this ? _fill(this, all) : all;
}
_copy(Array, {
  isArray: (value) => _isList(value),
  of: (...items) => items,
  from(source, change) {
    const hasOnlyLength = _isKnown(source) && typeof source === "object" && !_isList(source) && source.length !== undefined;
    const items = hasOnlyLength ? _sized(source.length, undefined) : [...source];
    return change ? items.map(change) : items;
  },
});

const _listMethods = {
  forEach(visit, self) {
    let i = 0;
    for (const item of this) _apply(visit, self, [item, i++, this]);
  },
  map(change, self) {
    const changed = [];
    let i = 0;
    for (const item of this) _push(changed, _apply(change, self, [item, i++, this]));
    return changed;
  },
  filter(test) {
    const kept = [];
    let i = 0;
    for (const item of this) if (test(item, i++, this) && (test !== Boolean || item)) _push(kept, item);
    return kept;
  },
  find(test) {
    for (const item of this) if (test(item, _anyNumber(), this)) return item;
  },
  findIndex(test) {
    let i = 0;
    for (const item of this) if (test(item, i++, this)) return i - 1;
    return -1;
  },
  some(test) {
    for (const item of this) if (test(item, _anyNumber(), this)) return true;
    return false;
  },
  every(test) { return !_listMethods.some.call(this, (...given) => !test(...given)); },
  reduce(step, ...first) {
    const items = [...first, ...this];
    let total = items[0], i = 1 - first.length;
    for (const item of _slice(items, 1)) total = step(total, item, i++, this);
    return total;
  },
  flatMap(change) { return _listMethods.map.call(this, change).flat(); },
  join(separator = ",") { return _joined(separator, this); },
};

_kind("list", _inherit(_copy(Array.prototype, _listMethods), Object.prototype));
_copy(Array.prototype, {
  push(...items) { _push(this, ...items); return this.length; },
  unshift(...items) { return _fill(this, [...items, ...this]).length; },
  pop() {
    const last = this.at(-1);
    _fill(this, _slice(this, 0, -1));
    return last;
  },
  shift() {
    const first = this[0];
    _fill(this, _slice(this, 1));
    return first;
  },
  splice(start, count, ...items) {
    const rest = _slice(this, start);
    _fill(this, [..._slice(this, 0, start), ...items, ...(count === undefined ? [] : _slice(rest, count))]);
    return _slice(rest, 0, count);
  },
  at(position) { return _slice(this, position)[0]; },
  slice(start, end) { return _slice(this, start, end); },
  concat(...more) { return [this, ...more].flat(); },
  flat() {
    const all = [];
    for (const item of this) _isList(item) ? _push(all, ...item) : _push(all, item);
    return all;
  },
  fill(value, start, end) {
    return _fill(this, [..._slice(this, 0, start ?? 0), ..._slice(this, start, end).map(() => value), ...(end === undefined ? [] : _slice(this, end))]);
  },
  includes(sought) {
    for (const item of this) if (item === sought) return true;
    return false;
  },
  indexOf(sought) { return this.findIndex((item) => item === sought); },
  findLast(test) { return _reversed(this).find(test); },
  reduceRight(...given) { return _reversed(this).reduce(...given); },
  reverse() { return _fill(this, _reversed(this)); },
  toReversed() { return _reversed(this); },
  sort(compare) { compare?.(_anyItem(this), _anyItem(this)); return this; },
  toSorted(compare) { return [...this].sort(compare); },
  keys() { return _listMethods.map.call(this, (item, i) => i); },
  values() { return _inherit([...this], _generator); },
  entries() { return _listMethods.map.call(this, (item, i) => [i, item]); },
  toString() { return _joined(",", this); },
});
Array.prototype["@@iterator"] = Array.prototype.values;

// A generator has run to its end. One that returns something is most likely a compiler's form of an async function.
const _generator = {
  next() { return this.$returned === undefined ? { value: _anyItem(this), done: _perhaps() } : { value: this.$returned, done: true }; },
  return() {},
  throw() {},
};

// What TypeScript makes of a generator for old engines is a switch on a label. Each of its cases is tried in turn.
function _stateMachine(self, body) {
  const RETURN = 2, YIELD = 4, generator = _inherit([], _generator);
  let sent, caught = _unknown();
  for (let label = 0; label < 100; label++) {
    const state = { label, trys: [], ops: [], sent: () => sent };
    try {
      const step = body.call(self, state, `${label}`);
      if (_isCertain(step === undefined)) break;
      _eachOption(step, (op) => {
        if (op?.[0] === RETURN) generator.$returned = _either(generator.$returned, op[1], null);
        if (op?.[0] === YIELD) sent = _await(op[1]);
      });
    } catch (error) {
      sent = caught = error;
    }
  }
  _mayThrow(caught);
  return generator;
}
_kind("generator", _generator);

class Uint8Array extends Array {
  constructor(source = 0) { _fill(this, typeof source === "number" ? _sized(source, 0) : source); }
  static from(...given) { return new Uint8Array(Array.from(...given)); }
  static isView(value) { return value instanceof Uint8Array; }
  like(items) { return _fill(_inherit({}, _parent(this)), items); }
  get buffer() { return this; }
  get byteLength() { return this.length; }
  map(change) { return this.like(_listMethods.map.call(this, change)); }
  filter(test) { return this.like(_listMethods.filter.call(this, test)); }
  slice(start, end) { return this.like(_slice(this, start, end)); }
  subarray(start, end) { return this.slice(start, end); }
  set(items, start = 0) { this.splice(start, items.length, ...items); }
}
const Uint16Array = Uint8Array, Uint32Array = Uint8Array, Int32Array = Uint8Array, ArrayBuffer = Uint8Array;

const _isEncoding = (name) => name === "hex" || name === "base64" || name === "base64url";

class Buffer extends Uint8Array {
  static from(source, encoding) {
    if (_isKnown(source) && typeof source === "object") return new Buffer(source);
    return new Buffer(_codes(_isEncoding(encoding) ? _recode(source, `from ${encoding}`) : source));
  }
  static alloc(size, value) { return value === undefined ? new Buffer(size) : new Buffer(size).fill(value); }
  static allocUnsafe(size) { return new Buffer(size); }
  static concat(parts) { return new Buffer([...parts].flat()); }
  static isBuffer(value) { return value instanceof Buffer; }
  static byteLength(value) { return value.length; }
  toString(encoding, start, end) { return _recode(_characters(_slice(this, start, end), true), encoding); }
  toJSON() { return { type: "Buffer", data: [...this] }; }
  write(text, start) {
    this.set(_codes(text), typeof start === "number" ? start : 0);
    return text.length;
  }
  copy(target, start, from, to) { target.set(_slice(this, from, to), start); }
  equals() { return _perhaps(); }
}
for (const [kind, size] of _entries({ UInt8: 1, UInt16BE: 2, UInt16LE: 2, UInt32BE: 4, UInt32LE: 4, Int32BE: 4, Int32LE: 4, BigUInt64BE: 8 })) {
  Buffer.prototype[`write${kind}`] = function (number, start) { this.set(_sized(size, _anyNumber(number)), start); };
  Buffer.prototype[`read${kind}`] = function (start = 0) { return _anyNumber(_slice(this, start, start + size)); };
}
const _anyBytes = (...from) => new Buffer(_several(_anyNumber(...from)));

class TextEncoder { encode(text) { return new Uint8Array(_codes(text)); } }
class TextDecoder { decode(bytes) { return _characters(bytes, true); } }

class Map {
  constructor(entries) {
    this.$all = {};
    for (const [key, value] of entries ?? []) this.set(key, value);
  }
  get size() { return _length(this.$all); }
  get(key) { return _lookUp(this.$all, key); }
  has(key) { return _has(this.$all, key); }
  set(key, value) { _store(this.$all, key, value); return this; }
  delete(key) { _store(this.$all, key); return _perhaps(); }
  clear() { this.$all = {}; }
  keys() { return _keys(this.$all).values(); }
  values() { return Object.values(this.$all).values(); }
  entries() { return _entries(this.$all).values(); }
  forEach(visit) { for (const [key, value] of _entries(this.$all)) visit(value, key, this); }
}
Map.prototype["@@iterator"] = Map.prototype.entries;
Map.prototype.$shown = Map.prototype.entries;

class Set extends Map {
  constructor(items) {
    this.$all = {};
    for (const item of items ?? []) this.add(item);
  }
  add(item) { return this.set(item, item); }
}
Set.prototype["@@iterator"] = Map.prototype.values;
const WeakMap = Map, WeakSet = Set;
