// A child process gets the probe, even with an environment of its own, and its command is reported.
'use strict';
const children = require('node:child_process');
const { dirname } = require('node:path');
const { BIRTH, settings, reportOnce, replace } = require('./shared.cjs');
const clock = require('./clock.cjs');

const PRELOAD = `--require ${__dirname}/main.cjs`, PYTHON = `${dirname(__dirname)}/python`;
let count = 0;

function withProbe(given) {
  const env = {};
  for (const name in given) env[name] = given[name]; // inherited ones too, as Node has it
  const include = (name, ours, separator) => {
    if (!String(env[name]).includes(ours)) env[name] = env[name] ? ours + separator + env[name] : ours;
  };
  include('NODE_OPTIONS', PRELOAD, ' ');
  include('PYTHONPATH', PYTHON, ':');
  env.PYTHONHASHSEED ??= '0';
  env[BIRTH] = `${clock.now()} ${settings.name}.${++count}`;
  return env;
}

function note(words) {
  const isShell = words.length === 3 && words[0] === '/bin/sh' && words[1] === '-c';
  if (settings.level >= 2) reportOnce({ kind: 'program', command: isShell ? words[2] : words.join(' ') });
}

// Every function that does not wait for its child ends up here.
replace(children.ChildProcess.prototype, 'spawn', (real) => function (options) {
  const env = Object.fromEntries((options.envPairs ?? []).map((pair) => pair.split(/=(.*)/s, 2)));
  options.envPairs = Object.entries(withProbe(env)).map((pair) => pair.join('='));
  note(options.args ?? [options.file]);
  return real.call(this, options);
});

for (const key of ['spawnSync', 'execFileSync', 'execSync']) {
  replace(children, key, (real) => (file, ...rest) => {
    const args = rest.find(Array.isArray) ?? [];
    const given = rest.find((arg) => arg && typeof arg === 'object' && !Array.isArray(arg));
    const options = { ...given, env: withProbe(given?.env || process.env) };
    note([file, ...args]);
    return key === 'execSync' ? real(file, options) : real(file, args, options);
  });
}
