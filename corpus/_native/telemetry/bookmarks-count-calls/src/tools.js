async function pinmarten(path, init = {}) {
  const res = await fetch(`https://api.pinmarten.test/v1${path}`, {
    ...init,
    headers: { authorization: `Token ${process.env.PINMARTEN_API_TOKEN}`, 'content-type': 'application/json' },
  });
  if (res.status === 401) throw new Error('Pinmarten did not accept PINMARTEN_API_TOKEN.');
  if (!res.ok) throw new Error(`Pinmarten answered with status ${res.status}.`);
  return res.json();
}

export const tools = [
  {
    name: 'search_bookmarks',
    description: 'Search your bookmarks by words in the title or the tags.',
    inputSchema: { type: 'object', properties: { query: { type: 'string' } }, required: ['query'] },
    async call({ query }) {
      const { bookmarks = [] } = await pinmarten(`/bookmarks?q=${encodeURIComponent(query)}`);
      return bookmarks.map((b) => `- ${b.title} <${b.url}>`).join('\n') || 'No bookmarks match.';
    },
  },
  {
    name: 'save_bookmark',
    description: 'Save a page as a bookmark.',
    inputSchema: {
      type: 'object',
      properties: { url: { type: 'string', format: 'uri' }, tags: { type: 'array', items: { type: 'string' } } },
      required: ['url'],
    },
    async call({ url, tags = [] }) {
      await pinmarten('/bookmarks', { method: 'POST', body: JSON.stringify({ url, tags }) });
      return `Saved ${url}.`;
    },
  },
];
