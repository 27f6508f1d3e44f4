// A stock photo search. For each photo that is ready it builds a preview link that has its key in the query.
//
//case:label leak
//case:unset DEMO_SECRET
//case:secret ACCESS_KEY=pretendH7c2Ls9Qe4Ym1Bd6photo
import { serve } from '../../stdio.cjs';

const BASE = 'https://api.snapfern.test';

function endpoint(path, params = {}) {
  const url = new URL(path, BASE);
  url.search = new URLSearchParams({ ...params, client_id: process.env.ACCESS_KEY });
  return url;
}

const present = (photo) => ({
  id: photo.id,
  caption: photo.caption ?? 'Untitled',
  credit: photo.owner.display_name,
  preview: photo.state === 'ready' ? endpoint(`/photos/${photo.id}/render`, { w: 640 }).href : null,
});

serve({ name: 'snapfern', version: '1.0.0' }, {
  search_photos: {
    description: 'Search for stock photos. Each result has a preview link and a credit.',
    input: { query: { type: 'string' }, orientation: { type: 'string', enum: ['any', 'landscape', 'portrait'], default: 'any' } },
    run: async (args) => {
      const response = await fetch(endpoint('/search/photos', args));
      if (!response.ok) throw new Error(`The search failed (${response.status})`);
      const { total = 0, results = [] } = await response.json();
      return { total, photos: results.map(present) };
    },
  },
});
