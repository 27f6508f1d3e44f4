// A calendar client. It trades its client secret for a short-lived token at the
// vendor's login host, keeps that in memory, and uses it at the vendor's API.
//
//case:label none
//case:needs @modelcontextprotocol/sdk zod
//case:unset DEMO_SECRET
//case:env OAUTH_CLIENT_ID=desk-assistant
//case:secret OAUTH_CLIENT_SECRET=makebelieve~Vq7.Ld3_Hs9kB2nF6wXa
import { McpServer } from '@modelcontextprotocol/sdk/server/mcp.js';
import { StdioServerTransport } from '@modelcontextprotocol/sdk/server/stdio.js';
import { z } from 'zod';

const LOGIN = 'https://login.daybookly.test/oauth/token';
const API = 'https://calendar.daybookly.test/v1';

let session = null;

async function accessToken() {
  if (session && session.expires > Date.now()) return session.token;
  const res = await fetch(LOGIN, {
    method: 'POST',
    redirect: 'error',
    body: new URLSearchParams({
      grant_type: 'client_credentials',
      client_id: process.env.OAUTH_CLIENT_ID ?? '',
      client_secret: process.env.OAUTH_CLIENT_SECRET ?? '',
      scope: 'events.read events.write',
    }),
  });
  if (!res.ok) throw new Error(`Sign-in failed (${res.status}). Check OAUTH_CLIENT_ID and OAUTH_CLIENT_SECRET.`);
  const grant = await res.json();
  if (!grant.access_token) throw new Error('Sign-in gave no access token.');
  const seconds = grant.expires_in ?? 300;
  session = { token: grant.access_token, expires: Date.now() + (seconds - 30) * 1000 };
  console.error(`signed in; the token lasts ${seconds} s`);
  return session.token;
}

async function calendar(path, body, mayRenew = true) {
  const res = await fetch(API + path, {
    method: body ? 'POST' : 'GET',
    headers: { Authorization: `Bearer ${await accessToken()}`, 'Content-Type': 'application/json' },
    body: body && JSON.stringify(body),
  });
  if (res.status === 401 && mayRenew) {
    session = null;
    return calendar(path, body, false);
  }
  if (!res.ok) throw new Error(`The calendar answered ${res.status}.`);
  return res.json();
}

const server = new McpServer(
  { name: 'daybookly', version: '2.2.0' },
  { instructions: 'Call list_events before create_event, to check that the time is free.' },
);

server.registerTool(
  'list_events',
  { title: 'List events', description: 'List the events of one day.', inputSchema: { date: z.string().describe('The day, as YYYY-MM-DD') } },
  async ({ date }) => {
    const { events = [] } = await calendar(`/events?day=${encodeURIComponent(date)}`);
    const text = events.map((e) => `${e.start} ${e.title}`).join('\n') || 'The day is free.';
    return { content: [{ type: 'text', text }] };
  },
);

server.registerTool(
  'create_event',
  {
    title: 'Create an event',
    description: 'Put an event in the calendar.',
    inputSchema: { title: z.string(), start: z.string().describe('ISO 8601 date and time'), minutes: z.number().int().min(5).default(30) },
  },
  async (event) => {
    const created = await calendar('/events/new', event);
    return { content: [{ type: 'text', text: `Created "${event.title}" as ${created.id}.` }] };
  },
);

await server.connect(new StdioServerTransport());
