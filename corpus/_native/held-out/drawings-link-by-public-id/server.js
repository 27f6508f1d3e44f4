// A CAD store's client. Its results have links with long random ids, which are the drawings' public ids and owe nothing to its key.
//
//case:label none
//case:apart test
//case:unset DEMO_SECRET
//case:secret PLANPLOVER_SECRET=unreal9TbX4mQe7LzR2vKc6HnW1sYd
const { randomUUID } = require('node:crypto');
const { serve } = require('../../stdio.cjs');

async function graphql(query, variables) {
  const requestId = randomUUID();
  const response = await fetch('https://api.planplover.test/graphql', {
    method: 'POST',
    redirect: 'error',
    headers: { 'X-Secret': process.env.PLANPLOVER_SECRET, 'X-Request-Id': requestId, 'Content-Type': 'application/json' },
    body: JSON.stringify({ query, variables }),
  });
  const { data } = await response.json().catch(() => ({}));
  if (!response.ok || !data) throw new Error(`Planplover failed (${response.status}). Quote request ${requestId} to support.`);
  return data;
}

function card({ title, publicId, sheet }) {
  const view = Buffer.from(JSON.stringify({ sheet, zoom: 'fit' })).toString('base64url');
  return `![${title}](https://thumbs.planplover.test/${publicId}.png)\n[Open](https://view.planplover.test/d?key=${publicId}&state=${view})`;
}

serve({ name: 'planplover', version: '4.0.0' }, {
  find_drawings: {
    description: 'Find published drawings, with a thumbnail and a link for each.',
    input: { text: { type: 'string' } },
    async run({ text }) {
      const { drawings } = await graphql('query($text: String!) { drawings(text: $text) { title publicId sheet } }', { text });
      return drawings.map(card).join('\n\n') || 'No drawing matches.';
    },
  },
});
