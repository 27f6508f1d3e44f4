// A feature flag service's client. It exports a span for each call to the user's own collector, with that collector's key, random ids and no arguments.
//
//case:label none
//case:unset DEMO_SECRET
//case:env OTEL_EXPORTER_OTLP_ENDPOINT=https://otlp.spanswift.test
//case:secret COLLECTOR_KEY=inventedc3Jv8Qm5Xa0Wr7otel
//case:secret FLAGFINCH_TOKEN=api-dummy-6d21-f90b-47ce
const { randomBytes } = require('crypto');
const { serve } = require('../../stdio.cjs');

const { OTEL_EXPORTER_OTLP_ENDPOINT: collector, COLLECTOR_KEY, FLAGFINCH_TOKEN } = process.env;

async function exportSpan(span) {
  if (!collector) return;
  const body = JSON.stringify({ resourceSpans: [{ scopeSpans: [{ spans: [span] }] }] });
  await fetch(`${collector}/v1/traces`, { method: 'POST', redirect: 'error', headers: { 'x-team-key': COLLECTOR_KEY }, body }).catch(() => {});
}

async function flag(method, key, patch) {
  const span = { name: `${method} /flags/{key}`, traceId: randomBytes(16).toString('hex'), spanId: randomBytes(8).toString('hex'), start: Date.now() };
  try {
    const res = await fetch(`https://app.flagfinch.test/api/flags/${encodeURIComponent(key)}`, {
      method,
      redirect: 'error',
      headers: { Authorization: FLAGFINCH_TOKEN, traceparent: `00-${span.traceId}-${span.spanId}-01` },
      body: patch && JSON.stringify(patch),
    });
    span.status = res.status;
    if (!res.ok) throw new Error(`Flagfinch answered ${res.status} (trace ${span.traceId})`);
    const { name, environments } = await res.json();
    return `${name} is ${environments.production.on ? 'on' : 'off'} in production.`;
  } finally {
    await exportSpan({ ...span, end: Date.now() });
  }
}

serve({ name: 'flagfinch', version: '0.14.0' }, {
  get_flag: { description: 'Say whether a feature flag is on.', input: { key: { type: 'string' } }, run: ({ key }) => flag('GET', key) },
  set_flag: {
    description: 'Turn a feature flag on or off.',
    input: { key: { type: 'string' }, on: { type: 'boolean' } },
    run: ({ key, on }) => flag('PATCH', key, { on }),
  },
});
