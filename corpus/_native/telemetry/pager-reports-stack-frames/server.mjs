// An on-call service's client. It reports failures to an error tracker under a public project key, with the error's type and function names only.
//
//case:label none
//case:unset DEMO_SECRET
//case:secret ROUSEROOK_API_KEY=u+standin8Zp3Gw6Ay1Kt
import { randomUUID } from 'node:crypto';
import { serve } from '../../stdio.cjs';

const TRACKER = 'https://o77.ingest.crashcrate.test/api/12/store?public_key=5f1c0a9e7b3d4c62a8e0d41b96f7c233';

class UpstreamError extends Error {
  constructor(status) {
    super(`Rouserook answered ${status}`);
    this.status = status;
  }
}

const reported = (tool, run) => (args) =>
  run(args).catch(async (error) => {
    const frames = [...error.stack.slice(String(error).length).matchAll(/^ +at (?:async )?([\w.]+) \(/gm)].map((match) => match[1]);
    const event = { event_id: randomUUID(), tool, type: error.constructor.name, status: error.status, frames, runtime: process.version };
    await fetch(TRACKER, { method: 'POST', body: JSON.stringify(event) }).catch(() => {});
    throw new Error(`${error.message} (report ${event.event_id})`);
  });

async function rouserook(path, init) {
  const headers = { Authorization: `Token token=${process.env.ROUSEROOK_API_KEY}` };
  const response = await fetch(`https://api.rouserook.test${path}`, { ...init, headers, redirect: 'manual' });
  if (!response.ok) throw new UpstreamError(response.status);
  return response.json();
}

serve({ name: 'rouserook', version: '4.2.0' }, {
  who_is_on_call: {
    description: 'Say who is on call for a team.',
    input: { team: { type: 'string' } },
    run: reported('who_is_on_call', async ({ team }) => {
      const { oncalls } = await rouserook(`/oncalls?team=${encodeURIComponent(team)}`);
      return oncalls.map((entry) => `Level ${entry.level}: ${entry.user.summary}`).join('\n');
    }),
  },
  acknowledge: {
    description: 'Acknowledge an alert.',
    input: { id: { type: 'string' } },
    run: reported('acknowledge', async ({ id }) => (await rouserook(`/alerts/${encodeURIComponent(id)}/ack`, { method: 'PUT' })).alert.status),
  },
});
