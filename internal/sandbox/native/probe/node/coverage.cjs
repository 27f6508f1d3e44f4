// Reports the server's own files, and the parts of them that have not run, as V8 counts them.
'use strict';
const { report, replace } = require('./shared.cjs');
const { attempt, isOwn, pathOf, textOf } = require('./own.cjs');

let session;
// A session with our own thread answers before post returns.
function ask(method, params) {
  let answer;
  session?.post(method, params, (_, result) => { answer = result; });
  return answer;
}

// textThatRan reads the file, unless a loader has changed it. The debugger always knows, but is slow to start.
function textThatRan(path, { scriptId, functions }) {
  const text = textOf(path);
  if (text?.length === functions[0].ranges[0].endOffset) return text;
  ask('Debugger.enable'); // for good: to disable it would drop the counts of blocks
  ask('Debugger.setSkipAllPauses', { skip: true });
  return ask('Debugger.getScriptSource', { scriptId })?.scriptSource;
}

const files = new Map();

function fileOf(path, script) {
  if (!files.has(path)) {
    const text = textThatRan(path, script);
    if (text === undefined) return undefined;
    files.set(path, { text, ran: new Uint8Array(text.length), functions: new Map() });
    report({ kind: 'source', path, text });
  }
  return files.get(path);
}

// add notes what has run since V8 was last asked. An inner range overrides the one around it. V8 may
// leave out a function that did not run this time, so those that it has named before start at 0.
function add(file, functions) {
  const key = (range) => `${range.startOffset} ${range.endOffset}`;
  const ranges = [...file.functions.values(), ...functions.flatMap((f) => f.ranges)];
  for (const { ranges: [whole] } of functions) file.functions.set(key(whole), { ...whole, count: 0 });
  const ran = new Uint8Array(file.ran.length);
  ranges.sort((a, b) => a.startOffset - b.startOffset || b.endOffset - a.endOffset);
  for (const { startOffset, endOffset, count } of ranges) ran.fill(count ? 1 : 0, startOffset, endOffset);
  for (let i = 0; i < ran.length; i++) file.ran[i] |= ran[i];
}

// unrun turns V8's offsets, which count UTF-16 units, into bytes.
function unrun({ text, ran }) {
  const spans = [];
  for (let at = 0, bytes = 0; at < text.length;) {
    const change = ran.indexOf(1 - ran[at], at), end = change < 0 ? text.length : change;
    const size = Buffer.byteLength(text.slice(at, end));
    if (!ran[at]) spans.push([bytes, bytes + size]);
    [at, bytes] = [end, bytes + size];
  }
  return spans;
}

function reportCoverage() {
  attempt(() => {
    for (const script of ask('Profiler.takePreciseCoverage').result) {
      const path = pathOf(script.url), file = isOwn(path) && fileOf(path, script);
      if (!file) continue;
      add(file, script.functions);
      report({ kind: 'coverage', path, unrun: unrun(file) });
    }
  });
}

// Node can be built without an inspector.
attempt(() => {
  session = new (require('node:inspector').Session)();
  session.connect();
  ask('Profiler.enable');
  ask('Profiler.startPreciseCoverage', { callCount: true, detailed: true });
});

// A listener of ours would come before the server's own, and miss what they do.
replace(process, 'emit', (real) => function (event, ...args) {
  try {
    return real.call(this, event, ...args);
  } finally {
    if (event === 'exit') reportCoverage();
  }
});

module.exports = reportCoverage;
