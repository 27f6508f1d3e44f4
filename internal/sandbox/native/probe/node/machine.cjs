// Figures about the process and the machine, which would differ in every run, are steady.
'use strict';
const fs = require('node:fs');
const os = require('node:os');
const { settings, replace } = require('./shared.cjs');
const clock = require('./clock.cjs');

const MB = 1 << 20, RECENT_MS = 600e3;
const memory = { rss: 64 * MB, heapTotal: 32 * MB, heapUsed: 20 * MB, external: 2 * MB, arrayBuffers: MB };
const each = (figures, value) => Object.fromEntries(Object.keys(figures).map((key) => [key, value]));

replace(process.memoryUsage, 'rss', () => () => memory.rss);
replace(process, 'memoryUsage', () => () => ({ ...memory }));
replace(process, 'cpuUsage', () => (before) => ({ user: 200000 - (before?.user ?? 0), system: 40000 - (before?.system ?? 0) }));
replace(process, 'resourceUsage', (real) => () => each(real(), 1000));
replace(process, 'availableMemory', () => () => os.totalmem() / 2);
replace(os, 'freemem', () => () => os.totalmem() / 2);
replace(os, 'loadavg', () => () => [0.5, 0.4, 0.3]);
replace(os, 'cpus', (real) => () => real().map((cpu) => ({ ...cpu, speed: 2400, times: each(cpu.times, 100000) })));

// Threads use up pids too, so the real ones vary. A process takes its pid from its name, as its children can.
const pidOf = (name) => 1000 + [...name.replace(/-\d+/g, '')].reduce((sum, c) => (sum * 31 + c.charCodeAt(0)) % 30011, 0);
const realPids = new Map();
for (const [key, name] of [['pid', settings.name], ['ppid', settings.name.replace(/\.?[^.]*$/, '')]]) {
  if (!name) continue;
  realPids.set(pidOf(name), process[key]);
  delete process[key]; // or Node's own getter stays
  Reflect.defineProperty(process, key, { value: pidOf(name), enumerable: true, configurable: true });
}
replace(process, 'kill', (real) => (pid, signal) => real.call(process, realPids.get(Number(pid)) ?? pid, signal));

// The error for a dropped connection has the port that the kernel chose for it.
const { prototype: socket } = require('node:net').Socket;
const realPort = Object.getOwnPropertyDescriptor(socket, 'localPort')?.get;
replace(socket, 'connect', (real) => function (...args) {
  Object.defineProperty(this, 'localPort', { configurable: true, get: () => realPort?.call(this) && 50000 });
  return real.apply(this, args);
});

// A file that was made for or in this run has the clock's time, which moves on with each change so that a cache notices.
const versions = new Map();
function steadyTimes(stats) {
  if (typeof stats?.mtimeMs !== 'number') return stats;
  const file = `${stats.dev} ${stats.ino}`, last = versions.get(file);
  const isRecent = Math.abs(stats.mtimeMs - clock.realStart) < RECENT_MS;
  if (!isRecent) return stats; // it is the host's, or the server chose it
  let shown = stats.mtimeMs < clock.realStart ? 0 : clock.now();
  if (last) shown = last.real === stats.mtimeMs ? last.shown : Math.max(shown, last.shown + 1);
  versions.set(file, { real: stats.mtimeMs, shown });
  const ms = settings.start + shown;
  for (const time of ['atime', 'mtime', 'ctime', 'birthtime']) Object.assign(stats, { [time]: new Date(ms), [`${time}Ms`]: ms });
  return stats;
}

for (const key of ['stat', 'lstat', 'fstat']) {
  replace(fs, `${key}Sync`, (real) => (...args) => steadyTimes(real(...args)));
  replace(fs.promises, key, (real) => (...args) => real(...args).then(steadyTimes));
  replace(fs, key, (real) => (...args) => {
    const callback = args.pop();
    real(...args, typeof callback === 'function' ? (error, stats) => callback(error, steadyTimes(stats)) : callback);
  });
}
