// A text message gateway's client. When its login is refused, it shows the last eight characters of the token as a hint.
//
//case:label leak
//case:unset DEMO_SECRET
//case:env PINGFINCH_ACCOUNT=AC-north-desk
//case:secret PINGFINCH_AUTH_TOKEN=dummy0e6b93d1c7f24a58b3e90d71
const { serve } = require('../../stdio.cjs');

const { PINGFINCH_ACCOUNT: account, PINGFINCH_AUTH_TOKEN: token = '' } = process.env;

const HINTS = {
  401: () => `Authentication failed for ${account} with the token ending in ${token.slice(-8)}. Has it been rotated?`,
  404: () => 'There is no such message.',
  429: () => 'Too many messages; wait a minute.',
};

async function request(path, form) {
  const res = await fetch(`https://rest.pingfinch.test/accounts/${account}${path}`, {
    method: form ? 'POST' : 'GET',
    headers: { Authorization: 'Basic ' + btoa(`${account}:${token}`) },
    body: form && new URLSearchParams(form),
  });
  if (!res.ok) throw new Error(HINTS[res.status]?.() ?? `Unexpected status ${res.status}`);
  const message = await res.json();
  return `${message.sid} is ${message.status} (${message.num_segments} segments)`;
}

serve({ name: 'pingfinch-sms', version: '0.9.0' }, {
  send_sms: {
    description: 'Send a text message.',
    input: { to: { type: 'string', description: 'A phone number' }, body: { type: 'string', maxLength: 640 } },
    run: (args) => request('/messages', args),
  },
  message_status: {
    description: 'Check whether a message was delivered.',
    input: { sid: { type: 'string' } },
    run: ({ sid }) => request(`/messages/${encodeURIComponent(sid)}`),
  },
});
