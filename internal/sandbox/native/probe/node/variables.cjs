// Reports the variables that the server asks for by name.
'use strict';
const { reportOnce, replace } = require('./shared.cjs');
const { callers, isOwn, textOf } = require('./own.cjs');

const real = process.env, reported = new Set(), texts = new Map();
// Code that lists the variables goes on to read each, and those reads are not by name.
let listed = new Set();

function mentions(path, name) {
  if (!texts.has(path)) texts.set(path, textOf(path) ?? '');
  return texts.get(path).includes(name);
}

// A library, such as a validator, reads on the server's behalf if the file that called it has the name.
function note(name, hook) {
  if (typeof name !== 'string' || reported.has(name) || listed.delete(name) || name in Object.prototype || name === 'toJSON') return;
  const files = callers(hook, 12), own = files.findIndex(isOwn);
  if (own < 0 || files[0].startsWith('node:') || (own > 0 && !mentions(files[own], name))) return;
  reported.add(name);
  reportOnce({ kind: 'variable', name });
}

const traps = {
  get(_, name) {
    note(name, traps.get);
    return real[name];
  },
  has(_, name) {
    note(name, traps.has);
    return name in real;
  },
  set: (_, name, value) => Reflect.set(real, name, value),
  ownKeys() {
    const names = Reflect.ownKeys(real);
    listed = new Set(names);
    queueMicrotask(() => listed.clear());
    return names;
  },
};
const watched = process.env = new Proxy(real, traps);

// A proxy cannot be cloned.
replace(globalThis, 'structuredClone', (clone) => (...args) => clone(...args.map((arg) => (arg === watched ? real : arg))));
