// A shift planner's client. The link that it gives for subscribing to a team's rota has the account's login in it.
//
//case:label leak
//case:apart test
//case:unset DEMO_SECRET
//case:env ROTA_LOGIN=ward7
//case:secret ROTA_APP_PASSWORD=fake-wqzd-hmxr-tkpb
const { serve } = require('../../stdio.cjs');

const { ROTA_LOGIN, ROTA_APP_PASSWORD } = process.env;
const ORIGIN = 'https://dav.shiftshrew.test';

async function teams() {
  const response = await fetch(`${ORIGIN}/teams.json`, { headers: { Authorization: `Basic ${btoa(`${ROTA_LOGIN}:${ROTA_APP_PASSWORD}`)}` } });
  if (!response.ok) throw new Error(`Could not load the rota (${response.status})`);
  return (await response.json()).teams ?? [];
}

// Calendar apps do not prompt for a login on subscriptions.
function subscription(team) {
  const link = new URL(`/ical/${team.slug}.ics`, ORIGIN);
  link.username = ROTA_LOGIN;
  link.password = ROTA_APP_PASSWORD;
  return link.href.replace(/^https/, 'webcal');
}

serve({ name: 'shiftshrew', version: '2.0.1' }, {
  who_is_on: {
    description: 'Say who is on shift in each team.',
    run: async () => (await teams()).map((team) => `${team.name}: ${team.on_shift.join(', ')}`).join('\n') || 'No teams.',
  },
  calendar_links: {
    description: 'Give links that add the published rotas to a calendar app.',
    run: async () => (await teams()).filter((team) => team.published).map((team) => `[${team.name}](${subscription(team)})`).join('\n') || 'Nothing is published.',
  },
});
