// What all parts of the probe need: the settings, the way to report, and the way to hook a function.
'use strict';
const { constants, openSync, readFileSync, writeSync } = require('node:fs');
const { getEnvironmentData, threadId } = require('node:worker_threads');
const { stringify } = JSON;

// A parent tells its child the time and a name in this variable. Unlike a pid, the name is the same in every run.
const BIRTH = 'NODE_RUNTIME_BIRTH';
const [born, name] = (process.env[BIRTH] ?? '0 0').split(' ');

const settings = {
  ...JSON.parse(readFileSync(`${__dirname}/../settings.json`, 'utf8')),
  born: getEnvironmentData(BIRTH) ?? (Number(born) || 0),
  name: threadId ? `${name}-${threadId}` : name,
  pid: process.pid,
};

let inbox;
function report(object) {
  try {
    inbox ??= openSync(settings.reports, constants.O_WRONLY);
    const line = Buffer.from(stringify(object) + '\n');
    for (let sent = 0; sent < line.length;) sent += writeSync(inbox, line, sent);
  } catch {
    // The server must run the same whether or not anyone listens.
  }
}

// A server that walks a large tree is no flood, so each kind stops at a number of its own.
const MOST_OF_A_KIND = 2000;
const reported = { variable: new Set(), path: new Set(), program: new Set(), tampered: new Set() };
function reportOnce(object) {
  const seen = reported[object.kind], key = stringify(object);
  if (seen.has(key) || seen.size >= MOST_OF_A_KIND) return;
  seen.add(key);
  report(object);
}

// replace puts make(real) in the place of a function, with its name and properties, such as how to promisify it.
function replace(object, key, make) {
  const real = object?.[key];
  if (typeof real !== 'function') return;
  const { prototype, arguments: _, caller, ...properties } = Object.getOwnPropertyDescriptors(real);
  const value = Object.defineProperties(make(real), properties);
  const enumerable = Object.getOwnPropertyDescriptor(object, key)?.enumerable ?? false;
  Object.defineProperty(object, key, { value, enumerable, writable: true, configurable: true });
}

// While `on`, the clock and the randomness only note that they were reached, and do not move.
const trial = { on: false, reached: false };

module.exports = { BIRTH, settings, report, reportOnce, replace, trial };
