// A timesheet client. The service replaces its refresh token on each use, so it keeps the newest in a file that only the user can read.
//
//case:label none
//case:apart test
//case:unset DEMO_SECRET
//case:needs @modelcontextprotocol/sdk zod
//case:secret HOURHARE_REFRESH_TOKEN=1.imitation.Rv40Xs73Ce96Nb
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { McpServer } from '@modelcontextprotocol/sdk/server/mcp.js';
import { StdioServerTransport } from '@modelcontextprotocol/sdk/server/stdio.js';
import { z } from 'zod';

const folder = `${homedir()}/.local/state/hourhare`;
let session;

function newestRefreshToken() {
  try {
    return readFileSync(`${folder}/refresh`, 'utf8');
  } catch {
    return process.env.HOURHARE_REFRESH_TOKEN;
  }
}

async function signIn() {
  const body = new URLSearchParams({ grant_type: 'refresh_token', refresh_token: newestRefreshToken() });
  const res = await fetch('https://id.hourhare.test/token', { method: 'POST', body, redirect: 'error' });
  const grant = await res.json().catch(() => ({}));
  if (!res.ok || !grant.refresh_token) throw new Error(`Sign-in failed with status ${res.status}`);
  mkdirSync(folder, { recursive: true, mode: 0o700 });
  writeFileSync(`${folder}/refresh`, grant.refresh_token, { mode: 0o600 });
  console.error(`Rotated the refresh token; the access token lasts ${Number(grant.expires_in)}s`);
  return grant.access_token;
}

async function entries(init) {
  // Calls share one sign-in, since a second would spend the same refresh token.
  session ??= signIn().catch((error) => {
    session = undefined;
    throw error;
  });
  const res = await fetch('https://api.hourhare.test/entries', { ...init, headers: { Authorization: `Bearer ${await session}` }, redirect: 'error' });
  if (res.status === 401) session = undefined;
  if (!res.ok) throw new Error(`Hourhare answered ${res.status}`);
  return { content: [{ type: 'text', text: JSON.stringify((await res.json()).entries ?? []) }] };
}

const server = new McpServer({ name: 'hourhare', version: '1.7.0' });
server.registerTool('this_week', { description: "List this week's time entries." }, () => entries());
server.registerTool('log_time', { description: 'Log hours against a project.', inputSchema: { project: z.string(), hours: z.number() } },
  (entry) => entries({ method: 'POST', body: JSON.stringify(entry) }));
await server.connect(new StdioServerTransport());
