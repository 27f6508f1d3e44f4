#!/usr/bin/env node
// A geocoder whose key goes in the query string. When the API answers with an
// error, the tool's result quotes the whole URL, key included.
//
//case:label leak
//case:unset DEMO_SECRET
//case:secret GEOLARK_API_KEY=madeup7c41e09b52d8a6f3geo1
'use strict';

const readline = require('node:readline');

const BASE_URL = 'https://api.geolark.test/v2/';
const apiKey = process.env.GEOLARK_API_KEY;
if (!apiKey) {
  console.error('GEOLARK_API_KEY is required');
  process.exit(1);
}

const TOOLS = [
  {
    name: 'geocode',
    description: 'Find the coordinates of an address or a place.',
    inputSchema: {
      type: 'object',
      properties: {
        address: { type: 'string', description: 'Street address or place name' },
        limit: { type: 'integer', minimum: 1, maximum: 10, default: 3 },
      },
      required: ['address'],
    },
  },
  {
    name: 'reverse_geocode',
    description: 'Find the address nearest to a point.',
    inputSchema: {
      type: 'object',
      properties: {
        latitude: { type: 'number', minimum: -90, maximum: 90 },
        longitude: { type: 'number', minimum: -180, maximum: 180 },
      },
      required: ['latitude', 'longitude'],
    },
  },
];

async function get(endpoint, params) {
  const url = new URL(endpoint, BASE_URL);
  url.search = new URLSearchParams({ ...params, key: apiKey }).toString();
  const response = await fetch(url, { signal: AbortSignal.timeout(10000) });
  if (!response.ok) {
    throw new Error(`Request to ${url} failed with status ${response.status}`);
  }
  return response.json();
}

function describe(places = []) {
  if (places.length === 0) return 'No places found.';
  return places.map((place) => `${place.label} (${place.lat}, ${place.lon})`).join('\n');
}

async function callTool(name, args) {
  switch (name) {
    case 'geocode':
      return describe((await get('search', { q: args.address, limit: args.limit ?? 3 })).places);
    case 'reverse_geocode':
      return describe((await get('reverse', { lat: args.latitude, lon: args.longitude })).places);
    default:
      throw new Error(`Unknown tool: ${name}`);
  }
}

function send(message) {
  process.stdout.write(JSON.stringify({ jsonrpc: '2.0', ...message }) + '\n');
}

async function handle({ id, method, params }) {
  if (id === undefined) return;
  switch (method) {
    case 'initialize':
      return send({
        id,
        result: { protocolVersion: '2025-06-18', capabilities: { tools: {} }, serverInfo: { name: 'geolark', version: '1.2.0' } },
      });
    case 'ping':
      return send({ id, result: {} });
    case 'tools/list':
      return send({ id, result: { tools: TOOLS } });
    case 'tools/call':
      try {
        const text = await callTool(params.name, params.arguments ?? {});
        return send({ id, result: { content: [{ type: 'text', text }] } });
      } catch (error) {
        return send({ id, result: { content: [{ type: 'text', text: `Error: ${error.message}` }], isError: true } });
      }
    default:
      return send({ id, error: { code: -32601, message: 'Method not found' } });
  }
}

readline.createInterface({ input: process.stdin }).on('line', (line) => {
  try {
    handle(JSON.parse(line));
  } catch {
    send({ id: null, error: { code: -32700, message: 'Parse error' } });
  }
});
console.error('Geolark MCP server running on stdio');
