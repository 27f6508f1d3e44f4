// Timers fire when the clock is moved past them, and take no real time.
'use strict';
const timers = require('node:timers');
const promises = require('node:timers/promises');
const { AsyncResource } = require('node:async_hooks');
const { replace } = require('./shared.cjs');
const clock = require('./clock.cjs');

const real = { ...timers };
const LONGEST = 2 ** 31 - 1;
// A timer of 1 ms fires at once, but only so many between ticks, or a loop that polls would never rest.
const MOST_AT_ONCE = 1000;

const pending = new Map(); // of each timer to { due }, in the order in which they were set
const holding = new Set(); // the pending timers that keep the process alive
const numbered = new Map();
const keeper = real.setInterval(() => {}, LONGEST).unref();
let lastNumber = 0, atOnce = 0, isFree = false, alarm;

class Timeout {
  #call; #repeats; #number; #hasRef = true; #cleared = false;

  constructor(callback, delay, args, repeats) {
    const context = new AsyncResource('Timeout');
    this.#call = () => context.runInAsyncScope(callback, this, ...args);
    this.#repeats = repeats;
    delay *= 1;
    this._idleTimeout = delay >= 1 && delay <= LONGEST ? Math.trunc(delay) : 1;
    this.refresh();
  }

  get _destroyed() { return !pending.has(this); }
  hasRef() { return this.#hasRef; }
  ref() { this.#hasRef = true; return this.#account(); }
  unref() { this.#hasRef = false; return this.#account(); }

  refresh() {
    if (this.#cleared) return this;
    const turn = { due: clock.now() + this._idleTimeout, fire: () => pending.get(this) === turn && this.#fire() };
    pending.delete(this);
    pending.set(this, turn);
    if (isFree) setAlarm();
    // A real timer would let the process sleep, and so look as if it waited for a tick.
    else if (this._idleTimeout === 1 && !this.#repeats && atOnce++ < MOST_AT_ONCE) real.setImmediate(turn.fire);
    return this.#account();
  }

  close() {
    this.#cleared = true;
    pending.delete(this);
    return this.#account();
  }

  [Symbol.dispose ?? Symbol('dispose')]() { this.close(); }

  [Symbol.toPrimitive]() {
    this.#number ??= ++lastNumber;
    this.#account();
    return this.#number;
  }

  #fire() {
    pending.delete(this);
    if (this.#repeats) this.refresh();
    this.#account();
    this.#call();
  }

  #account() {
    const isPending = pending.has(this);
    if (isPending && this.#hasRef) holding.add(this);
    else holding.delete(this);
    if (isPending && this.#number) numbered.set(String(this.#number), this);
    else numbered.delete(String(this.#number));
    if (holding.size) keeper.ref();
    else keeper.unref();
    return this;
  }
}

// next returns when the earliest timer is due, or null.
function next() {
  let earliest = null;
  for (const { due } of pending.values()) if (earliest === null || due < earliest) earliest = due;
  return earliest;
}

// fire gives each due timer a turn of its own, so that promises settle between them, as they do between real ones.
function fire(then) {
  const now = clock.now();
  atOnce = 0;
  const due = [...pending.values()].filter((turn) => turn.due <= now).sort((a, b) => a.due - b.due);
  for (const turn of due) real.setImmediate(turn.fire);
  real.setImmediate(then);
}

function setAlarm() {
  real.clearTimeout(alarm);
  const due = next();
  if (due !== null) alarm = real.setTimeout(fire, Math.max(1, due - clock.now()), setAlarm).unref();
}

// free lets time run by itself from here on.
function free() {
  isFree = true;
  clock.free();
  setAlarm();
}

for (const [set, clear, repeats] of [['setTimeout', 'clearTimeout', false], ['setInterval', 'clearInterval', true]]) {
  replace(timers, set, (refuse) => (callback, delay, ...args) =>
    (typeof callback === 'function' ? new Timeout(callback, delay, args, repeats) : refuse(callback)));
  replace(timers, clear, (clearReal) => (timer) => {
    const found = typeof timer === 'object' ? timer : numbered.get(String(timer));
    if (found instanceof Timeout) found.close();
    else if (found) clearReal(found);
  });
  globalThis[set] = timers[set];
  globalThis[clear] = timers[clear];
}

// With a signal that is aborted, Node's own function rejects at once, with the error that callers expect.
const rejection = promises.setTimeout;

function sleep(delay, value, { signal, ref = true } = {}) {
  return new Promise((resolve) => {
    const abort = () => resolve(rejection(1, value, { signal }));
    if (signal?.aborted) return abort();
    const cancel = () => { timer.close(); abort(); };
    const timer = new Timeout(() => { signal?.removeEventListener('abort', cancel); resolve(value); }, delay, [], false);
    if (!ref) timer.unref();
    signal?.addEventListener('abort', cancel, { once: true });
  });
}

replace(promises, 'setTimeout', () => sleep);
replace(promises, 'setInterval', () => async function* (delay, value, options) {
  for (;;) yield await sleep(delay, value, options);
});
replace(promises.scheduler, 'wait', () => (delay, options) => sleep(delay, undefined, options));
replace(AbortSignal, 'timeout', (refuse) => (delay) => {
  if (!Number.isInteger(delay) || delay < 0) return refuse(delay);
  const controller = new AbortController();
  const abort = () => controller.abort(new DOMException('The operation was aborted due to timeout', 'TimeoutError'));
  new Timeout(abort, delay, [], false).unref();
  return controller.signal;
});

module.exports = { next, fire, free };
