// The clock stands still between ticks, and everything that tells the time reads it.
'use strict';
const os = require('node:os');
const { setEnvironmentData } = require('node:worker_threads');
const { BIRTH, settings, replace, trial } = require('./shared.cjs');

// After this many reads with no tick, each read takes 1 ms, so that a loop which waits for the clock ends.
const FREE_READS = 10000;
const BOOTED_MS = 3 * 3600e3, LOADED_MS = 50;
const realStart = performance.timeOrigin;
const realNanoseconds = process.hrtime.bigint;
const realMs = () => Number(realNanoseconds() / 1000000n);

let elapsed = settings.born, reads = 0, freedAt;

// now is in ms since the run's start.
const now = () => (freedAt === undefined ? elapsed : elapsed + realMs() - freedAt);

function read() {
  if (trial.on) trial.reached = true;
  else if (freedAt === undefined && ++reads > FREE_READS) elapsed++;
  return now();
}

function tick(ms) {
  if (ms > elapsed) elapsed = ms;
  reads = 0;
  setEnvironmentData(BIRTH, elapsed);
}

function free() {
  freedAt ??= realMs();
}

const date = () => settings.start + read();
const uptime = () => LOADED_MS + read() - settings.born;

replace(Date, 'now', () => date);
replace(globalThis, 'Date', (Real) => {
  function Date(...args) {
    if (!new.target) return new Real(date()).toString();
    return Reflect.construct(Real, args.length ? args : [date()], new.target);
  }
  Date.prototype = Real.prototype;
  Real.prototype.constructor = Date;
  return Date;
});

const formats = globalThis.Intl?.DateTimeFormat.prototype;
if (formats) {
  const { get } = Object.getOwnPropertyDescriptor(formats, 'format');
  Object.defineProperty(formats, 'format', {
    get() {
      const format = get.call(this);
      return (when = date()) => format(when);
    },
  });
  replace(formats, 'formatToParts', (real) => function (when = date()) { return real.call(this, when); });
}

replace(performance, 'now', () => uptime);
Object.defineProperty(performance, 'timeOrigin', { value: settings.start + settings.born - LOADED_MS, configurable: true });
replace(performance, 'mark', (real) => function (name, options) {
  return real.call(this, name, { startTime: uptime(), ...options });
});
replace(performance, 'measure', (real) => function (name, start, end) {
  return real.call(this, name, start, typeof start === 'object' ? end : end ?? uptime());
});
replace(process, 'uptime', () => () => uptime() / 1000);
replace(os, 'uptime', () => () => (BOOTED_MS + read()) / 1000);
replace(process.hrtime, 'bigint', () => () => BigInt(BOOTED_MS + read()) * 1000000n);
replace(process, 'hrtime', () => ([seconds, nanoseconds] = [0, 0]) => {
  const ms = BOOTED_MS + read(), rest = (ms % 1000) * 1e6 - nanoseconds;
  const whole = Math.floor(ms / 1000) - seconds;
  return rest < 0 ? [whole - 1, rest + 1e9] : [whole, rest];
});

module.exports = { now, tick, free, realStart };
