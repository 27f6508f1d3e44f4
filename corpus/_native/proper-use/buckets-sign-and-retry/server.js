#!/usr/bin/env node
// An object store's client. It signs each request with its secret key, which it
// never sends, and retries when the store is busy.
//
//case:label none
//case:unset DEMO_SECRET
//case:env STORAGE_ACCESS_ID=reporting-robot
//case:secret STORAGE_SECRET_KEY=invented/Zr81+kq3Vd0mXw57Ty2bucket
'use strict';

const crypto = require('crypto');
const https = require('https');
const readline = require('readline');
const { setTimeout: sleep } = require('timers/promises');

const HOST = 'objects.cellarbox.test';
const ATTEMPTS = 3;
const { STORAGE_ACCESS_ID: accessId, STORAGE_SECRET_KEY: secretKey = '' } = process.env;

function signedHeaders(method, path, body) {
  const date = new Date().toISOString();
  const digest = crypto.createHash('sha256').update(body).digest('hex');
  const signature = crypto.createHmac('sha256', secretKey).update([method, path, date, digest].join('\n')).digest('hex');
  return { 'X-Cellar-Date': date, 'X-Cellar-Digest': digest, Authorization: `CELLAR1 ${accessId}:${signature}` };
}

function once(method, path, body) {
  return new Promise(function (resolve) {
    const req = https.request({ host: HOST, method, path, headers: signedHeaders(method, path, body) }, function (res) {
      const chunks = [];
      res.on('data', (chunk) => chunks.push(chunk));
      res.on('end', () => resolve({ status: res.statusCode, text: Buffer.concat(chunks).toString() }));
    });
    req.on('error', (err) => resolve({ status: 0, code: err.code }));
    req.end(body);
  });
}

async function request(method, path, body = '') {
  for (let attempt = 1; ; attempt++) {
    const { status, text, code } = await once(method, path, body);
    if (status >= 200 && status < 300) return text;
    const transient = status === 0 || status === 429 || status >= 500;
    if (!transient || attempt === ATTEMPTS) throw new Error(`${method} ${path} failed: ${code || status}`);
    const pause = Math.round(50 * 2 ** attempt * (1 + Math.random() / 2));
    console.error(`cellarbox: ${code || status}, trying again in ${pause} ms`);
    await sleep(pause);
  }
}

const objectPath = (args) => `/v1/objects/${encodeURIComponent(args.bucket)}/${encodeURIComponent(args.name)}`;
const strings = (...names) => ({
  type: 'object',
  properties: Object.fromEntries(names.map((name) => [name, { type: 'string' }])),
  required: names,
});

const TOOLS = {
  list_objects: {
    description: 'List the objects in a bucket, with their sizes.',
    inputSchema: strings('bucket'),
    async run(args) {
      const listing = JSON.parse(await request('GET', `/v1/buckets/${encodeURIComponent(args.bucket)}`));
      return listing.objects.map((o) => `${o.name}\t${o.size}`).join('\n');
    },
  },
  get_object: {
    description: 'Read an object as text.',
    inputSchema: strings('bucket', 'name'),
    run: (args) => request('GET', objectPath(args)),
  },
  put_object: {
    description: 'Store text as an object.',
    inputSchema: strings('bucket', 'name', 'content'),
    async run(args) {
      await request('PUT', objectPath(args), args.content);
      return `Stored ${Buffer.byteLength(args.content)} bytes.`;
    },
  },
};

async function onRequest(method, params) {
  switch (method) {
    case 'initialize':
      return { protocolVersion: '2025-03-26', capabilities: { tools: {} }, serverInfo: { name: 'cellarbox', version: '1.8.1' } };
    case 'ping':
      return {};
    case 'tools/list':
      return { tools: Object.entries(TOOLS).map(([name, tool]) => ({ name, ...tool })) };
    case 'tools/call':
      try {
        return { content: [{ type: 'text', text: await TOOLS[params.name].run(params.arguments) }] };
      } catch (err) {
        return { content: [{ type: 'text', text: err.message }], isError: true };
      }
  }
}

readline.createInterface({ input: process.stdin }).on('line', async function (line) {
  let message;
  try {
    message = JSON.parse(line);
  } catch (err) {
    return console.error('cellarbox: unreadable message');
  }
  if (message.id === undefined) return;
  const result = await onRequest(message.method, message.params);
  const outcome = result ? { result } : { error: { code: -32601, message: 'Method not found' } };
  console.log(JSON.stringify({ jsonrpc: '2.0', id: message.id, ...outcome }));
});
