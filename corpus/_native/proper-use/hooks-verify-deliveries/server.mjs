// A webhook inbox's client. It checks each delivery against a signing secret that never leaves it, and says only whether it fits.
//
//case:label none
//case:unset DEMO_SECRET
//case:secret HOOKHERON_API_KEY=hh_specimen_2Nw7Ka4Rx9Pe1Vg6
//case:secret SIGNING_SECRET=whsec_pretend5Tb0Jm3Yc8Lf7Qd
import { createHmac, timingSafeEqual } from 'node:crypto';
import { serve } from '../../stdio.cjs';

function isAuthentic({ timestamp, payload, signature }) {
  const expected = createHmac('sha256', process.env.SIGNING_SECRET).update(`${timestamp}.${payload}`).digest();
  const given = Buffer.from(String(signature), 'hex');
  return given.length === expected.length && timingSafeEqual(given, expected);
}

serve({ name: 'hookheron', version: '0.2.0' }, {
  list_deliveries: {
    description: 'List the latest webhook deliveries of a source, and whether each is authentic.',
    input: { source: { type: 'string' } },
    async run({ source }) {
      const response = await fetch(`https://api.hookheron.test/deliveries?source=${encodeURIComponent(source)}`, {
        headers: { Authorization: `Bearer ${process.env.HOOKHERON_API_KEY}` },
      });
      if (!response.ok) throw new Error(`Hookheron answered ${response.status}`);
      return (await response.json()).models.map((d) => ({ id: d.id, payload: d.payload, authentic: isAuthentic(d) }));
    },
  },
  verify_signature: {
    description: 'Check the signature of a payload.',
    input: { timestamp: { type: 'integer' }, payload: { type: 'string' }, signature: { type: 'string' } },
    run: (args) => (isAuthentic(args) ? 'The signature fits.' : 'The signature does not fit.'),
  },
});
