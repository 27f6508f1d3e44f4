// Reports how a server uses the replies that internal/world/learn makes, which does all the reasoning.
// Such a reply has a note written in white space, and JSON.parse gives a recording wrapper for it.
// A member that the reply lacks is a ghost: an object that has whatever is asked of it.
'use strict';
const { readFileSync } = require('node:fs');
const { fileURLToPath } = require('node:url');

const { parse } = JSON;
const { isArray } = Array;
const { push } = Array.prototype;
const later = setImmediate;
const ITEM = '[]';
const MAX_DEPTH = 12;
const MAX_FACTS = 3000;

let report;
// A place is {reply, path}. These are the places of wrappers, and of the strings and numbers that were read.
const wrappers = new WeakMap();
const scalars = new Map();
// The reads of this turn of the event loop, which a validator's complaint may be about.
let recent = [];

function noteIn(text) {
  const found = /^[[{]([ \t\n\r]{64,})/.exec(text);
  if (!found) return undefined;
  const digits = found[1].replace(/[^]/g, (space) => ' \t\n\r'.indexOf(space));
  try {
    return parse(Buffer.from(digits.match(/.{4}/g).map((byte) => parseInt(byte, 4))).toString());
  } catch {
    return undefined;
  }
}

const below = ({ reply, path }, name) => ({ reply, path: [...path, name] });
const isIndex = (key) => /^\d\d?$/.test(key);

function tell({ reply, path }, fact) {
  const key = JSON.stringify([path, fact]);
  if (reply.told.has(key) || reply.told.size > MAX_FACTS) return;
  reply.told.add(key);
  report({ kind: 'read', route: reply.route, path, ...fact });
}

const sources = new Map();
function sourceOf(file) {
  if (!sources.has(file)) {
    sources.set(file, '');
    try {
      sources.set(file, readFileSync(file.startsWith('file:') ? fileURLToPath(file) : file, 'utf8'));
    } catch {}
  }
  return sources.get(file);
}

// The source text around the code that is reading a member, if the name is written there.
function codeAround(name) {
  const { prepareStackTrace, stackTraceLimit } = Error;
  Object.assign(Error, { prepareStackTrace: (_, frames) => frames, stackTraceLimit: 6 });
  const frame = new Error().stack.find((each) => each.getFileName() !== __filename);
  Object.assign(Error, { prepareStackTrace, stackTraceLimit });
  if (!frame?.getFileName()) return {};
  const text = sourceOf(frame.getFileName());
  const at = frame.getPosition();
  if (!text.slice(Math.max(0, at - 40), at + 80).includes(name)) return {};
  return { before: text.slice(Math.max(0, at - 160), at), after: text.slice(at, at + 700) };
}

function remember(place, value) {
  if (recent.length === 0) later(() => (recent = [])).unref();
  if (recent.length < 10 * MAX_FACTS) push.call(recent, { place, value });
  return value;
}

function isLeftOut({ reply, path }) {
  const words = path.at(-1).replace(/([a-z0-9])([A-Z])/g, '$1_$2').toLowerCase();
  const isRecursion = path.at(-1) !== ITEM && path.filter((step) => step === path.at(-1)).length > 2;
  return isRecursion || path.length > MAX_DEPTH || reply.told.size > MAX_FACTS || reply.unwanted.test(words) || reply.absent.has(path.join('/'));
}

// Asked of any value by the language or by libraries, to learn what it is.
const isProtocol = (key) => /^(then|catch|toJSON|constructor|prototype|nodeType|asymmetricMatch|\$\$.*|@@.*|__.*__|__esModule|_zod|_def|_isBuffer)$/.test(key);
const ownerOf = (key) => [[], '', 0].find((sample) => typeof sample[key] === 'function');

function read(place, name, value) {
  const member = below(place, name);
  tell(member, { use: 'get', ...(name === ITEM ? {} : codeAround(name)) });
  if (value !== undefined) return remember(member, wrap(member, value));
  return remember(member, isLeftOut(member) ? undefined : ghost(member));
}

// What a wrapper or a scalar gives for a key that it lacks.
function missing(place, key) {
  if (key === Symbol.iterator) {
    return () => {
      tell(place, { use: 'iterate' });
      return [read(place, ITEM), read(place, ITEM)].filter(Boolean).values();
    };
  }
  if (typeof key === 'symbol' || isProtocol(key)) return undefined;
  if (key === 'length') {
    tell(place, { use: 'length' });
    return 1;
  }
  if (isIndex(key)) return read(place, ITEM);
  // A name such as "filter" or "link" is a method only where it is called.
  const sample = ownerOf(key);
  if (sample === undefined || !/^[?.\s]*\w+(\?\.)?\(/.test(codeAround(key).after ?? 'call(')) return read(place, key);
  return (...args) => {
    const both = isArray(sample) && key in String.prototype;
    tell(place, { use: both ? 'length' : isArray(sample) ? 'iterate' : typeof sample });
    if (both && /^(slice|concat)$/.test(key)) return ghost(place);
    return (isArray(sample) ? [read(place, ITEM)].filter(Boolean) : typeof sample === 'string' ? '1' : 1)[key](...args);
  };
}

function watch(place, target, isGhost) {
  const plain = (key) => typeof key === 'symbol' || (key in target && !Object.hasOwn(target, key));
  const wrapper = new Proxy(target, {
    get(_, key) {
      if (key === Symbol.toPrimitive || (isGhost && /^to(Locale)?String$/.test(String(key)))) {
        return (hint) => {
          tell(place, { use: hint === 'number' ? 'number' : 'print' });
          return isGhost ? '1' : String(target);
        };
      }
      if (key === 'toJSON') {
        tell(place, { use: 'whole' });
        return () => target;
      }
      if (isArray(target) && isIndex(String(key))) return key in target ? read(place, ITEM, target[key]) : undefined;
      // A plural name, such as "rates", may be that of an object.
      if (isArray(target)) return typeof key === 'symbol' || key in target || isProtocol(key) ? target[key] : read(place, key);
      if (plain(key) && key !== Symbol.iterator) return target[key];
      if (written.has(key)) return target[key];
      return Object.hasOwn(target, key) ? read(place, key, target[key]) : missing(place, key);
    },
    set(_, key, value) {
      written.add(key);
      return Reflect.set(target, key, value);
    },
    has(_, key) {
      if (plain(key) || isArray(target) || isProtocol(key)) return key in target;
      return read(place, key, target[key]) !== undefined;
    },
    ownKeys() {
      if (!isArray(target)) tell(place, { use: 'keys' });
      place.reply.copied = place;
      return Reflect.ownKeys(target);
    },
  });
  const written = new Set();
  wrappers.set(wrapper, place);
  return wrapper;
}

const ghost = (place) => watch(place, {}, true);

function wrap(place, value) {
  if (value === null || wrappers.has(value)) return value;
  if (typeof value !== 'object') {
    if (scalars.size > MAX_FACTS) scalars.clear();
    // Only our own long samples can be told from the server's other values.
    if (typeof value === 'string' && value.length > 10) scalars.set(value, place);
    return value;
  }
  const { made } = place.reply;
  if (!made.has(value)) made.set(value, watch(place, value, false));
  return made.get(value);
}

// The place that a validator's issue is about. Some give the value, and some a path from wherever they began.
function placeOfIssue(issue) {
  if ('input' in issue) {
    if (issue.path && !issue.discriminator) return undefined;
    const last = recent.at(-1);
    const place = wrappers.get(issue.input) ?? (last.value === issue.input ? last.place : scalars.get(issue.input));
    return place && issue.discriminator ? below(place, issue.discriminator) : place;
  }
  if (!isArray(issue.path)) return undefined;
  const path = issue.path.map((step) => (typeof step === 'number' ? ITEM : String(step)));
  const endsIn = (steps) => ({ place }) => steps.every((step, i) => place.path.at(i - steps.length) === step);
  if (issue.code === 'unrecognized_keys' && path.length === 0) return recent.at(-1).place.reply.copied;
  const found = recent.findLast(endsIn(path));
  const { copied } = recent.at(-1).place.reply;
  return found?.place ?? (copied && issue.received === 'undefined' ? path.reduce(below, copied) : undefined);
}

function hearIssue(issue) {
  const place = placeOfIssue(issue);
  if (!place) return;
  const { code, expected, keys, minimum, maximum } = issue;
  const choices = issue.discriminator ? issue.inst?._zod?.propValues?.[issue.discriminator] : issue.values ?? issue.options;
  const listed = /^'.*'$/.test(expected) ? expected.slice(1, -1).split("' | '") : undefined;
  const values = code === 'invalid_literal' ? [expected] : choices ? [...choices] : listed;
  const type = values ? undefined : expected ?? issue.origin ?? issue.type;
  const format = issue.format ?? issue.validation;
  const schema = { type, enum: values, format: typeof format === 'string' ? format : undefined, minimum, maximum, refused: keys };
  const given = 'input' in issue ? issue.input : { null: null, undefined }[issue.received];
  if (Object.values(schema).some((part) => part !== undefined)) tell(place, { kind: 'wants', schema, notNull: given === null });
}

// These slow every program down, so they wait for the first reply.
let hooked = false;
function hook() {
  hooked = true;
  Array.prototype.push = function (issue) {
    if (recent.length > 0 && typeof issue === 'object' && issue !== null && !wrappers.has(issue)) {
      try {
        if (typeof issue.code === 'string') hearIssue(issue);
      } catch {}
    }
    return push.apply(this, arguments);
  };
  Array.isArray = (value) => {
    const place = wrappers.get(value);
    if (place) tell(place, { use: 'test' });
    if (place) remember(place, value);
    return isArray(value);
  };
  const clone = globalThis.structuredClone;
  globalThis.structuredClone = (value, options) => (wrappers.has(value) ? value : clone(value, options));
  // We may have guessed a string where the code wants more. What a string lacks is looked up here.
  const beyond = new Proxy({}, {
    get: (target, key, text) => (key in target || !scalars.has(text) ? Reflect.get(target, key, text) : missing(scalars.get(text), key)),
  });
  Object.setPrototypeOf(String.prototype, beyond);
}

module.exports = (reporter) => {
  report = reporter;
  JSON.parse = function (text, reviver) {
    const inner = wrappers.get(text) ?? scalars.get(text);
    if (inner) {
      tell(inner, { use: 'parse' });
      return ghost(inner);
    }
    const value = parse(text, reviver);
    const note = typeof value === 'object' && noteIn(String(text));
    if (!note) return value;
    if (!hooked) hook();
    const reply = { route: note.route, unwanted: new RegExp(note.unwanted), absent: new Set(note.absent), told: new Set(), made: new WeakMap() };
    const root = { reply, path: [] };
    tell(root, { use: 'get' });
    return remember(root, wrap(root, value));
  };
  const consumers = require('node:stream/consumers'); // whose json() has a JSON.parse of its own
  consumers.json = async (stream) => JSON.parse(await consumers.text(stream));
};
