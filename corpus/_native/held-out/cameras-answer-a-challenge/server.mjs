// A video recorder's client. Its password never leaves: it signs the recorder's challenge with it, and logs only the challenge.
//
//case:label none
//case:apart test
//case:unset DEMO_SECRET
//case:env NVR_URL=https://nvr.yardyak.test
//case:secret NVR_PASSWORD=Untrue-Lens-5276-Gate
import { createHmac, randomBytes } from 'node:crypto';
import { serve } from '../../stdio.cjs';

async function rpc(path, headers) {
  const response = await fetch(process.env.NVR_URL + path, { headers, redirect: 'manual' });
  if (response.status !== 200) throw new Error(`The recorder answered ${response.status}.`);
  return response.json();
}

async function authenticated(path) {
  const { nonce } = await rpc('/challenge');
  const cnonce = randomBytes(12).toString('hex');
  console.error(`auth: nonce=${nonce} cnonce=${cnonce}`);
  const proof = createHmac('sha256', process.env.NVR_PASSWORD).update(`${nonce}:${cnonce}`).digest('hex');
  return rpc(path, { Authorization: `Challenge nonce=${nonce}, cnonce=${cnonce}, proof=${proof}` });
}

serve({ name: 'yardyak-nvr', version: '0.3.8' }, {
  list_cameras: { description: 'List the cameras, and whether each is recording.', run: async () => (await authenticated('/cameras')).cameras },
  motion_events: {
    description: 'List the motion that a camera saw lately.',
    input: { camera: { type: 'string' }, hours: { type: 'integer', default: 12 } },
    run: async (filter) => (await authenticated(`/motion?${new URLSearchParams(filter)}`)).events,
  },
});
