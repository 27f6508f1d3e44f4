// Node loads this before the server, in each process and each worker thread.
'use strict';
// A worker that is given an environment refuses this option in it, which has done its job by now.
process.env.NODE_OPTIONS &&= process.env.NODE_OPTIONS.replace('--use-openssl-ca --require', '--require');
const net = require('node:net');
const { syncBuiltinESMExports } = require('node:module');
const { isMainThread } = require('node:worker_threads');
const { settings, report } = require('./shared.cjs');
// This comes before the timers are replaced: a child such as `sleep` runs in real time, so its time-out must too.
require('./children.cjs');
const clock = require('./clock.cjs');
const timers = require('./timers.cjs');
require('./random.cjs');
require('./machine.cjs');
if (isMainThread) require('./tiering.cjs');
const checkHooks = require('./tampering.cjs');
const outliveCrashes = require('./crashes.cjs');

let reportCoverage = () => {};
if (isMainThread) report({ kind: 'hello', pid: settings.pid, runtime: 'node' });
if (isMainThread && settings.level >= 2) {
  require('./paths.cjs');
  require('./variables.cjs');
  if (settings.level === 2) reportCoverage = require('./coverage.cjs'); // a run that learns is slow enough
}
if (settings.level >= 3) require('./replies.cjs')(report);
syncBuiltinESMExports();

function obey(line) {
  const [order, ms] = line.split(' ');
  if (order === 'tick') {
    checkHooks();
    clock.tick(Number(ms));
    timers.fire(() => report({ kind: 'next', pid: settings.pid, at: timers.next() }));
  }
  if (order === 'report') reportCoverage();
  if (order === 'outlive') outliveCrashes();
  if (order === 'free') timers.free();
}

let unfinished = '';
net.connect(settings.port, '127.0.0.1').unref().setEncoding('latin1')
  .on('data', (text) => {
    const lines = (unfinished + text).split('\n');
    unfinished = lines.pop();
    lines.forEach(obey);
  })
  .on('error', () => {})
  .on('close', timers.free);
