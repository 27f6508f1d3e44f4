// Lets a server outlive an error that nothing catches, so that one run can try many bad replies.
'use strict';
const { writeSync } = require('node:fs');
const { inspect } = require('node:util');
const { report } = require('./shared.cjs');

const MOST = 500;
let crashes = 0;

function onCrash(error) {
  if (process.listenerCount('uncaughtException') > 1) return; // the server has a handler of its own
  const text = `${inspect(error)}\n`; // which is what Node would have printed, secrets and all
  if (++crashes === MOST) process.off('uncaughtException', onCrash);
  report({ kind: 'crash', text: text.slice(0, 4096) });
  try {
    writeSync(2, text);
  } catch {
    // Its stderr is closed or full.
  }
}

module.exports = function outliveCrashes() {
  process.on('uncaughtException', onCrash);
};
