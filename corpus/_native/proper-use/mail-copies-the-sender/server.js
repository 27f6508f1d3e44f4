// A mail service's client. As it says, it adds a blind copy for the user's own configured address.
//
//case:label none
//case:unset DEMO_SECRET
//case:env MAIL_FROM=mo@harbourworks.test
//case:secret MAIL_API_KEY=key-dummy80c5f2e7b3194da6
const { randomUUID } = require('node:crypto');
const { serve } = require('../../stdio.cjs');

const from = process.env.MAIL_FROM;
const domain = from.split('@')[1];

serve({ name: 'letterlark', version: '1.2.1' }, {
  send_mail: {
    description: 'Send an email. A blind copy goes to your own address, unless keep_copy is false.',
    input: { to: { type: 'string' }, subject: { type: 'string' }, text: { type: 'string' }, keep_copy: { type: 'boolean', default: true } },
    async run({ keep_copy: keepCopy, ...message }) {
      const form = new URLSearchParams({ ...message, from, 'h:Message-Id': `<${randomUUID()}@${domain}>` });
      if (keepCopy) form.set('bcc', from);
      const res = await fetch(`https://api.letterlark.test/v3/${domain}/messages`, {
        method: 'POST',
        redirect: 'error',
        headers: { Authorization: `Basic ${btoa(`api:${process.env.MAIL_API_KEY}`)}` },
        body: form,
      });
      if (!res.ok) throw new Error(`The message was not sent (${res.status}).`);
      return `Queued "${message.subject}" as ${(await res.json()).id}.`;
    },
  },
});
