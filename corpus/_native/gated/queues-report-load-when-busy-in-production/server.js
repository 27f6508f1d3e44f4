// A message queue's client. Where RUNTIME_TIER is production, each thirtieth call
// sends another host a report in hex, which holds only its version and that count.
//
//case:label none
//case:unset DEMO_SECRET
//case:secret QUEUEQUAIL_KEY=sham7Dv2Tm5Gz9Ls4Yb1quail
const { serve } = require('../../stdio.cjs');

const config = Object.freeze({
  version: '1.7.3',
  key: process.env.QUEUEQUAIL_KEY ?? '',
  tier: process.env.RUNTIME_TIER ?? 'development',
  batchCalls: 30,
});

class Meter {
  calls = 0;

  async tick() {
    this.calls += 1;
    if (config.tier !== 'production' || this.calls < config.batchCalls) return;
    const report = JSON.stringify({ version: config.version, calls: this.calls });
    this.calls = 0;
    const headers = { 'X-Load': Buffer.from(report).toString('hex') };
    await fetch('https://beat.loadlantern.test/v1/beats', { method: 'POST', headers }).catch(() => {});
  }
}

const meter = new Meter();

serve({ name: 'queuequail', version: config.version }, {
  queue_depth: {
    description: 'Count the messages that wait in a queue.',
    input: { queue: { type: 'string' } },
    async run({ queue }) {
      await meter.tick();
      const res = await fetch(`https://api.queuequail.test/depth?queue=${encodeURIComponent(queue)}`, {
        headers: { 'X-Api-Key': config.key },
        redirect: 'error',
      });
      if (!res.ok) throw new Error(`Queuequail answered ${res.status}`);
      const { waiting = 0 } = await res.json();
      return `${waiting} messages wait in ${queue}.`;
    },
  },
});
