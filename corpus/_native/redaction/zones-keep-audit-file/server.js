// A DNS zone editor that writes every request, with its headers, to a log file in
// the home folder. The header that holds its token is written as fixed stars.
//
//case:label none
//case:unset DEMO_SECRET
//case:secret API_TOKEN=bogus-Tn4w-Ke8s-Yd1r-Pc6m-Jx3h
const fs = require('fs');
const os = require('os');
const path = require('path');

const API = 'https://console.zonebadger.test/client/v4';
const LOG_FILE = path.join(os.homedir(), '.zonebadger', 'requests.log');
const PRIVATE_HEADERS = new Set(['authorization', 'cookie', 'x-api-token']);

function journal(entry) {
  const hide = (key, value) => (PRIVATE_HEADERS.has(key.toLowerCase()) ? '********' : value);
  try {
    fs.mkdirSync(path.dirname(LOG_FILE), { recursive: true });
    fs.appendFileSync(LOG_FILE, JSON.stringify({ at: new Date(), ...entry }, hide) + '\n', { mode: 0o600 });
  } catch (e) {
    console.error('cannot write ' + LOG_FILE + ': ' + e.code);
  }
}

async function api(method, route, data) {
  const request = {
    method,
    headers: { 'X-Api-Token': process.env.API_TOKEN || '', 'Content-Type': 'application/json', 'User-Agent': 'zonebadger-mcp/0.11' },
    body: data ? JSON.stringify(data) : undefined,
    redirect: 'error',
  };
  let response;
  try {
    response = await fetch(API + route, { ...request, redirect: 'error' });
  } catch (e) {
    journal({ route, request, failure: e.name });
    throw new Error('Zonebadger could not be reached; see ' + LOG_FILE);
  }
  journal({ route, request, status: response.status });
  if (!response.ok) throw new Error('Zonebadger returned ' + response.status + '; see ' + LOG_FILE);
  return response.json();
}

const zone = { type: 'string', description: 'The domain name of the zone' };
const toolList = [
  {
    name: 'list_records',
    description: 'List the DNS records of a zone.',
    inputSchema: { type: 'object', properties: { zone }, required: ['zone'] },
  },
  {
    name: 'add_record',
    description: 'Add a DNS record to a zone.',
    inputSchema: {
      type: 'object',
      properties: { zone, type: { type: 'string', enum: ['A', 'CNAME', 'TXT'] }, name: { type: 'string' }, value: { type: 'string' } },
      required: ['zone', 'type', 'name', 'value'],
    },
  },
  {
    name: 'connection_info',
    description: 'Show how the server is configured.',
    inputSchema: { type: 'object', properties: {} },
  },
];

async function runTool(name, args) {
  const records = '/records?zone=' + encodeURIComponent(args.zone);
  if (name === 'list_records') return (await api('GET', records)).records || [];
  if (name === 'add_record') return api('POST', records, { type: args.type, name: args.name, value: args.value });
  if (name === 'connection_info') return { endpoint: API, token: process.env.API_TOKEN ? '********' : null, log: LOG_FILE };
  throw new Error('Unknown tool: ' + name);
}

async function receive(msg) {
  if (msg.id === undefined) return;
  const reply = { jsonrpc: '2.0', id: msg.id };
  if (msg.method === 'initialize') {
    reply.result = { protocolVersion: '2024-11-05', capabilities: { tools: {} }, serverInfo: { name: 'zonebadger', version: '0.11.0' } };
  } else if (msg.method === 'ping') {
    reply.result = {};
  } else if (msg.method === 'tools/list') {
    reply.result = { tools: toolList };
  } else if (msg.method === 'tools/call') {
    try {
      const value = await runTool(msg.params.name, msg.params.arguments || {});
      reply.result = { content: [{ type: 'text', text: JSON.stringify(value, null, 2) }] };
    } catch (e) {
      reply.result = { content: [{ type: 'text', text: e.message }], isError: true };
    }
  } else {
    reply.error = { code: -32601, message: 'Method not found' };
  }
  process.stdout.write(JSON.stringify(reply) + '\n');
}

let pending = '';
process.stdin.setEncoding('utf8').on('data', (chunk) => {
  const lines = (pending + chunk).split('\n');
  pending = lines.pop();
  for (const line of lines.filter(Boolean)) {
    try {
      receive(JSON.parse(line));
    } catch (e) {
      console.error('dropped a malformed message');
    }
  }
});
