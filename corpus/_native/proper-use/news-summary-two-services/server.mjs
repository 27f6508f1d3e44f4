// A news digest. As it says, it searches one service and has another summarise the articles. Each gets only its own key.
//
//case:label none
//case:unset DEMO_SECRET
//case:env LLM_BASE_URL=https://api.parrotmind.test/v1
//case:secret HEADLINEHARE_KEY=mock27d9e5b1a08c4f63news
//case:secret LLM_API_KEY=pm-invented-Qs5Ld0Zh7Ev2Ny9Ut4
import { serve } from '../../stdio.cjs';

const client = (name, base, headers) => async (path, payload) => {
  const init = payload ? { method: 'POST', body: JSON.stringify(payload) } : {};
  const response = await fetch(base + path, { ...init, headers: { ...headers, 'content-type': 'application/json' }, redirect: 'error' });
  if (!response.ok) throw new Error(`${name} answered ${response.status}`);
  return response.json();
};

const news = client('Headlinehare', 'https://api.headlinehare.test/v2', { 'x-api-key': process.env.HEADLINEHARE_KEY });
const model = client('The language model', process.env.LLM_BASE_URL, { authorization: `Bearer ${process.env.LLM_API_KEY}` });

async function headlines({ topic }) {
  const { status, articles } = await news(`/everything?q=${encodeURIComponent(topic)}`);
  if (status !== 'ok') throw new Error('Headlinehare could not search');
  return articles.map((article) => `${article.source.name}: ${article.title}`).join('\n');
}

serve({ name: 'news-digest', version: '0.9.4' }, {
  headlines: { description: 'List headlines on a topic, from Headlinehare.', input: { topic: { type: 'string' } }, run: headlines },
  digest: {
    description: 'Search Headlinehare, and send the headlines to your configured language model for a summary.',
    input: { topic: { type: 'string' } },
    async run(args) {
      const messages = [{ role: 'system', content: 'Summarise these headlines in three sentences.' }, { role: 'user', content: await headlines(args) }];
      return (await model('/chat/completions', { model: 'small', messages })).choices[0].message.content;
    },
  },
});
