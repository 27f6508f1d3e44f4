// Tells the server's own code from its libraries and from Node's.
'use strict';
const { readFileSync, realpathSync } = require('node:fs');
const { dirname, resolve } = require('node:path');
const { fileURLToPath } = require('node:url');

function attempt(work) {
  try {
    return work();
  } catch {
    return undefined;
  }
}

const textOf = (path) => attempt(() => readFileSync(path, 'utf8'));

// packageOf returns the folder of the package that a script is in, or else the script's own. A package.json
// with no name only sets the type of a folder's modules.
function packageOf(script) {
  for (let folder = dirname(script); folder !== '/'; folder = dirname(folder)) {
    if (attempt(() => JSON.parse(textOf(`${folder}/package.json`)).name)) return folder;
  }
  return dirname(script);
}

// An installed program that is handed a script, as tsx is, only launches the server.
function findEntry() {
  const entry = attempt(() => require.resolve(resolve(process.argv[1])));
  const handed = process.argv.slice(2).find((arg) => /\.[cm]?[jt]sx?$/.test(arg) && !/\.config\.\w+$/.test(arg));
  return (entry?.includes('/node_modules/') && handed && attempt(() => realpathSync(handed))) || entry;
}

const entry = findEntry();
const root = entry && packageOf(entry).replace(/\/?$/, '/');

const isOwn = (path) => Boolean(root) && path.startsWith(root) && !path.includes('/node_modules/', root.length - 1) && !path.startsWith(__dirname);
const pathOf = (url) => (url.startsWith('file:') ? attempt(() => fileURLToPath(url)) ?? '' : url);

// callers returns the files of the functions that led to a hook, nearest first.
function callers(hook, depth) {
  const { prepareStackTrace, stackTraceLimit } = Error;
  const holder = {};
  return attempt(() => {
    try {
      Object.assign(Error, { prepareStackTrace: (_, sites) => sites, stackTraceLimit: depth });
      Error.captureStackTrace(holder, hook);
      return holder.stack.map((site) => pathOf(site.getFileName() ?? '')).filter(Boolean);
    } finally {
      Object.assign(Error, { prepareStackTrace, stackTraceLimit });
    }
  }) ?? [];
}

module.exports = { attempt, callers, isOwn, pathOf, textOf };
