// A gym's client. It logs in with a password and a one-time code that it makes from a seed, and keeps the session cookie in memory.
//
//case:label none
//case:apart test
//case:unset DEMO_SECRET
//case:env GYM_MEMBER=88213
//case:secret GYM_PASSWORD=Pretend.Squat.7720
//case:secret GYM_TOTP_SEED=fa4e00007c19d25b83e6a04f91c7d358
const { createHmac } = require('node:crypto');
const { serve } = require('../../stdio.cjs');

const SITE = 'https://members.liftlemur.test';
let cookie;

function oneTimeCode() {
  const step = Buffer.alloc(8);
  step.writeBigUInt64BE(BigInt(Math.floor(Date.now() / 30000)));
  const mac = createHmac('sha1', Buffer.from(process.env.GYM_TOTP_SEED, 'hex')).update(step).digest();
  return String((mac.readUInt32BE(mac[19] & 15) & 0x7fffffff) % 1e6).padStart(6, '0');
}

async function logIn() {
  const body = new URLSearchParams({ member: process.env.GYM_MEMBER, password: process.env.GYM_PASSWORD, otp: oneTimeCode() });
  const res = await fetch(`${SITE}/login`, { method: 'POST', body, redirect: 'manual' });
  if (!res.ok) throw new Error(`Login failed (${res.status}). Check GYM_PASSWORD, GYM_TOTP_SEED and the clock.`);
  cookie = `sid=${(await res.json()).sid}`;
}

async function visit(path, init, fresh = false) {
  if (!cookie || fresh) await logIn();
  const res = await fetch(SITE + path, { ...init, headers: { cookie }, redirect: 'manual' });
  if (res.status === 401 && !fresh) return visit(path, init, true);
  if (!res.ok) throw new Error(`Liftlemur answered ${res.status}.`);
  return res.json();
}

serve({ name: 'liftlemur', version: '0.1.9' }, {
  list_classes: { description: "List this week's classes.", run: async () => (await visit('/classes')).classes },
  book_class: {
    description: 'Book a place in a class.',
    input: { class_id: { type: 'string' } },
    run: (form) => visit('/bookings', { method: 'POST', body: new URLSearchParams(form) }).then(() => 'Booked.'),
  },
});
