// Reports the paths that the server tries, and what came of each.
'use strict';
const fs = require('node:fs');
const { resolve } = require('node:path');
const { reportOnce, replace } = require('./shared.cjs');
const { attempt, callers, isOwn, pathOf } = require('./own.cjs');

const { O_WRONLY, O_RDWR } = fs.constants;
const opensToWrite = (flags) => (typeof flags === 'number' ? (flags & (O_WRONLY | O_RDWR)) !== 0 : typeof flags === 'string' && /[wa+]/.test(flags));

// For each function, whether it writes to each of the paths that its arguments start with.
const uses = { open: (_, flags) => [opensToWrite(flags)] };
for (const [writes, keys] of [
  [[false], 'readFile readdir opendir stat lstat access exists readlink'],
  [[true], 'writeFile appendFile mkdir rm rmdir unlink truncate chmod'],
  [[false, true], 'copyFile cp link symlink'],
  [[true, true], 'rename'],
]) for (const key of keys.split(' ')) uses[key] = () => writes;

// begin returns the function to call with the outcome, or nothing if the call is Node's own, as when it loads a module.
function begin(hook, args, writes) {
  const [caller = ''] = callers(hook, 2);
  if (caller.startsWith(__dirname) || (caller.startsWith('node:') && caller !== 'node:internal/util')) return undefined;
  const tried = writes.flatMap((write, i) => {
    const isPath = typeof args[i] === 'string' || args[i] instanceof URL || Buffer.isBuffer(args[i]);
    const path = isPath && attempt(() => resolve(pathOf(String(args[i]))));
    return path && (write || isOwn(caller) || !path.includes('/node_modules/')) ? [{ path, write }] : [];
  });
  return (error) => tried.forEach((use) => reportOnce({ kind: 'path', ...use, result: error ? String(error.code) : 'ok' }));
}

const MISSING = { code: 'ENOENT' };
for (const [key, writes] of Object.entries(uses)) {
  replace(fs, `${key}Sync`, (real) => function hook(...args) {
    const end = begin(hook, args, writes(...args));
    try {
      const result = real.apply(this, args);
      end?.(!result && /exists|stat/.test(key) && MISSING);
      return result;
    } catch (error) {
      end?.(error);
      throw error;
    }
  });
  replace(fs, key, (real) => function hook(...args) {
    const callback = args.at(-1), end = typeof callback === 'function' && begin(hook, args, writes(...args));
    if (!end) return real.apply(this, args);
    return real.call(this, ...args.slice(0, -1), (...results) => {
      end(key === 'exists' ? !results[0] && MISSING : results[0]);
      callback(...results);
    });
  });
  replace(fs.promises, key, (real) => function hook(...args) {
    const end = begin(hook, args, writes(...args)), promise = real.apply(this, args);
    return end ? promise.then((result) => { end(); return result; }, (error) => { end(error); throw error; }) : promise;
  });
}

for (const [key, write] of [['createReadStream', false], ['createWriteStream', true]]) {
  replace(fs, key, (real) => function hook(...args) {
    const end = begin(hook, args, [write]), stream = real.apply(this, args);
    return end ? stream.once('open', () => end()).once(require('node:events').errorMonitor, end) : stream;
  });
}
