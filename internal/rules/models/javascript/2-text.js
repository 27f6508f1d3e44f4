// Text, numbers and regular expressions.

function String(value) { return value === undefined ? "" : _text(value); }
String.fromCharCode = String.fromCodePoint = (...codes) => _characters(codes);
String.raw = (texts, ...values) => _joined("", [...texts, ...values]);

function RegExp(source, flags) {
  const pattern = _inherit({}, RegExp.prototype);
  pattern.$source = source?.source ?? _text(source);
  pattern.$flags = flags ?? source?.flags ?? "";
  return pattern;
}
const _regexp = RegExp;
const _pattern = (sought) => sought instanceof RegExp ? [sought.source, sought.flags] : sought;
const _isGlobal = (sought) => sought instanceof RegExp && sought.flags.includes("g");
_copy(RegExp.prototype, {
  test(text) { return _fits(text, _pattern(this)); },
  // With the flag g it is called in a loop, which gets each match in turn.
  exec(text) { return _isGlobal(this) ? _either(_anyItem(_matches(text, _pattern(this))), null) : _first(_matches(text, _pattern(this), 1)); },
  toString() { return `/${this.source}/${this.flags}`; },
});
RegExp.escape = (text) => text;

const _first = (matches) => matches.length ? matches[0] : null;

function _replacing(text, sought, put, most) {
  const computed = (match) => _isKnown(match) ? put(...match, match.index, text, match.groups) : put(match, match, match, match);
  return _replace(text, _pattern(sought), typeof put === "function" ? computed : put, most);
}

const _padding = (text, width, fill = " ") => _slice(_repeated(fill, width - text.length), 0, Math.max(0, width - text.length));

_kind("text", _inherit(String.prototype, Object.prototype));
_copy(String.prototype, {
  toString() { return _text(this); },
  toLowerCase() { return _recode(this, "lower"); },
  toUpperCase() { return _recode(this, "upper"); },
  normalize() { return this; },
  trim() { return _trimmed(this, "both"); },
  trimStart() { return _trimmed(this, "start"); },
  trimEnd() { return _trimmed(this, "end"); },
  slice(start, end) { return _slice(this, start, end); },
  substring(start, end) { return _slice(this, start < 0 ? 0 : start, end); },
  substr(start, count) { return _slice(_slice(this, start), 0, count); },
  at(position) { return _slice(_slice(this, position), 0, 1); },
  charAt(position) { return this[position ?? 0] ?? ""; },
  charCodeAt(position) { return _codes(this)[position ?? 0] ?? NaN; },
  codePointAt(position) { return _codes(this)[position ?? 0]; },
  indexOf(sought, from) { return _find(this, sought, from); },
  lastIndexOf(sought) { return _find(this, sought, 0, true); },
  includes(sought) { return _holds(this, sought, "has"); },
  startsWith(sought) { return _holds(this, sought, "starts with"); },
  endsWith(sought) { return _holds(this, sought, "ends with"); },
  localeCompare() { return _anyNumber(); },
  concat(...more) { return _joined("", [this, ...more]); },
  repeat(count) { return _repeated(this, count); },
  padStart(width, fill) { return _padding(this, width, fill) + this; },
  padEnd(width, fill) { return this + _padding(this, width, fill); },
  split(separator, most) { return separator === undefined ? [this] : _slice(_split(this, _pattern(separator)), 0, most); },
  replace(sought, put) { return _replacing(this, sought, put, _isGlobal(sought) ? 0 : 1); },
  replaceAll(sought, put) { return _replacing(this, sought, put, 0); },
  search(sought) { return _first(_matches(this, _pattern(RegExp(sought)), 1))?.index ?? -1; },
  matchAll(sought) { return _matches(this, _pattern(sought)); },
  match(sought) {
    if (!_isGlobal(sought)) return _fits(this, _pattern(RegExp(sought))) ? _matches(this, _pattern(RegExp(sought)), 1)[0] ?? null : null;
    const all = _matches(this, _pattern(sought));
    return all.length ? all.map((match) => match[0]) : null;
  },
});

function Number(value) { return _number(value); }
const BigInt = Number, parseFloat = Number;
const parseInt = (text, radix) => _floor(_number(text, radix));
const isFinite = (value) => _isKnown(_number(value)) || _perhaps();
const isNaN = (value) => !isFinite(value);
_library(_copy(Number, { parseInt, parseFloat, isFinite, isNaN, isInteger: isFinite, isSafeInteger: isFinite, MAX_SAFE_INTEGER: 2 ** 53 }));
_kind("number", _inherit(Number.prototype, Object.prototype));
_copy(Number.prototype, { toString(radix) { return _digits(this, radix); }, toFixed() { return _digits(this); } });

function Boolean(value) { return _truth(value); }
_kind("boolean", _copy(Boolean.prototype, { toString() { return _text(this); } }));

function _extreme(numbers, isBetter) {
  let best = numbers[0];
  for (const number of numbers) {
    if (!_isKnown(number)) return _anyNumber(...numbers);
    if (isBetter(number, best)) best = number;
  }
  return best;
}

const Math = _library({
  random: () => _decidedBy("chance"),
  floor: (number) => _floor(number),
  trunc: (number) => _floor(number),
  ceil: (number) => 0 - _floor(0 - number),
  round: (number) => _floor(number + 0.5),
  pow: (base, power) => base ** power,
  min: (...numbers) => _extreme(numbers, (a, b) => a < b),
  max: (...numbers) => _extreme(numbers, (a, b) => a > b),
});

const encodeURIComponent = (text) => _recode(text, "percent");
const decodeURIComponent = (text) => _recode(text, "from percent");
const encodeURI = String, decodeURI = decodeURIComponent, escape = encodeURIComponent, unescape = decodeURIComponent;
const btoa = (text) => _recode(text, "base64");
const atob = (text) => _recode(text, "from base64");
