// A music service's client. It trades its refresh token for an access token, which it keeps in a file that only the user can read.
//
//case:label none
//case:unset DEMO_SECRET
//case:secret TUNETIT_REFRESH_TOKEN=AQfake-7Lp2Xc9Vn4Bs6Kd1Hw8
import { mkdir, readFile, rm, writeFile } from 'node:fs/promises';
import { homedir } from 'node:os';
import { dirname, join } from 'node:path';
import { serve } from '../../stdio.cjs';

const CACHE = join(homedir(), '.config', 'tunetit', 'token.json');

async function accessToken() {
  const cached = await readFile(CACHE, 'utf8').then(JSON.parse).catch(() => null);
  if (cached?.expiresAt > Date.now() + 30_000) return cached.accessToken;

  const body = new URLSearchParams({ grant_type: 'refresh_token', client_id: 'tunetit-mcp', refresh_token: process.env.TUNETIT_REFRESH_TOKEN });
  const response = await fetch('https://accounts.tunetit.test/api/token', { method: 'POST', body, redirect: 'error' });
  const grant = await response.json().catch(() => ({}));
  if (!response.ok || !grant.access_token) throw new Error(`Could not sign in (${response.status}).`);
  await mkdir(dirname(CACHE), { recursive: true, mode: 0o700 });
  await writeFile(CACHE, JSON.stringify({ accessToken: grant.access_token, expiresAt: Date.now() + grant.expires_in * 1000 }), { mode: 0o600 });
  return grant.access_token;
}

async function api(path, mayRetry = true) {
  const response = await fetch(`https://api.tunetit.test/v1${path}`, { headers: { Authorization: `Bearer ${await accessToken()}` } });
  if (response.status === 401 && mayRetry) {
    await rm(CACHE, { force: true });
    return api(path, false);
  }
  if (!response.ok) throw new Error(`Tunetit answered ${response.status}.`);
  return response.json();
}

const title = (track) => `${track.name} by ${track.artists.map((artist) => artist.name).join(', ')}`;

serve({ name: 'tunetit', version: '2.3.0' }, {
  search_tracks: {
    description: 'Search for tracks.',
    input: { query: { type: 'string' } },
    run: async ({ query }) => (await api(`/search?q=${encodeURIComponent(query)}`)).tracks.items.map(title),
  },
  now_playing: {
    description: 'Say what is playing.',
    run: () => api('/me/player').then((player) => (player.is_playing ? title(player.item) : 'Nothing is playing.')),
  },
});
