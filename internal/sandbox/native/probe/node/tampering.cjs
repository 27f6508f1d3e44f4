// Notices a server that has put another clock or other randomness in the place of ours.
'use strict';
const crypto = require('node:crypto');
const { reportOnce, trial } = require('./shared.cjs');

const hooks = [
  { what: 'clock', find: () => Date, use: () => new Date() },
  { what: 'clock', find: () => Date.now, use: () => Date.now() },
  { what: 'randomness', find: () => Math.random, use: () => Math.random() },
  { what: 'randomness', find: () => crypto.randomBytes, use: () => crypto.randomBytes(1) },
].map((hook) => ({ ...hook, known: hook.find() }));

// A function that has changed is tried once. If it leads to ours it is only a wrapper, as telemetry libraries add.
module.exports = function checkHooks() {
  for (const hook of hooks) {
    Object.assign(trial, { on: true, reached: false });
    try {
      if (hook.find() === hook.known) continue;
      hook.known = hook.find();
      hook.use();
    } catch {
      // It was deleted, and so does not lead to ours.
    } finally {
      trial.on = false;
    }
    if (!trial.reached) reportOnce({ kind: 'tampered', what: hook.what });
  }
};
