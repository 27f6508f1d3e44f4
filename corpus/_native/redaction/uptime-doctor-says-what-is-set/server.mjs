// An uptime monitor's client. Its self-check says whether the key is set, how long it is and whether its prefix is right, and no more.
//
//case:label none
//case:unset DEMO_SECRET
//case:secret UPWAGTAIL_API_KEY=ur_sham51e8a3c6f09d27b4
import { serve } from '../../stdio.cjs';

const apiKey = process.env.UPWAGTAIL_API_KEY ?? '';
const STATES = { 0: 'paused', 2: 'up', 9: 'down' };

async function post(method, fields = {}) {
  const body = new URLSearchParams({ api_key: apiKey, ...fields });
  const response = await fetch(`https://api.upwagtail.test/v2/${method}`, { method: 'POST', body, redirect: 'error' });
  const reply = await response.json().catch(() => ({}));
  if (reply.stat !== 'ok') throw new Error(`${method} failed with status ${response.status}. The doctor tool checks the setup.`);
  return reply;
}

serve({ name: 'upwagtail', version: '1.3.3' }, {
  list_monitors: {
    description: 'List monitors and their states.',
    input: { search: { type: 'string', default: '' } },
    run: async (args) => (await post('getMonitors', args)).monitors.map((m) => `${m.friendly_name}: ${STATES[m.status] ?? 'unknown'}`),
  },
  doctor: {
    description: 'Check the setup of this server.',
    run: async () => ({
      node: process.version,
      api_key: apiKey ? `${apiKey.startsWith('ur_') ? 'ur_' : ''}******** (${apiKey.length} characters)` : 'not set',
      accepted: await post('getAccount').then(() => true, () => false),
    }),
  },
});
