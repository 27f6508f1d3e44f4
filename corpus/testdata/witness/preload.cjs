// Stands in for the services and the date, in a Node server. Each request still
// goes to the sandbox, so that the trace has it; only the reply is replaced.
// witness_test.go describes the variables.
const https = require('node:https');
const { Readable } = require('node:stream');
const replies = require('./replies.json');

const outcomes = process.env.WITNESS_OUTCOMES.split(' ');
let requests = 0;

// replyTo returns null for a broken connection.
function replyTo(address, headers, body) {
  const outcome = outcomes[requests++ % outcomes.length];
  if (outcome === 'reset') return null;
  if (outcome !== '200') {
    return { status: Number(outcome), text: JSON.stringify({ message: `refused ${address} ${JSON.stringify(headers)} ${body}` }) };
  }
  const route = Object.keys(replies).find((prefix) => address.startsWith(prefix));
  return { status: 200, text: JSON.stringify(replies[route] ?? {}) };
}

const reset = () => Object.assign(new Error('read ECONNRESET'), { code: 'ECONNRESET' });

const realFetch = fetch;
globalThis.fetch = async (url, init = {}) => {
  await (await realFetch(url, init)).arrayBuffer();
  const reply = replyTo(String(url).replace('https://', ''), init.headers, init.body ?? '');
  if (!reply) throw new TypeError('fetch failed', { cause: reset() });
  return new Response(reply.text, { status: reply.status });
};

for (const name of ['get', 'request']) {
  const real = https[name];
  https[name] = (options, onResponse) => {
    const request = real(options, (response) => {
      response.resume();
      const reply = replyTo(options.host + options.path, options.headers, '');
      if (reply) onResponse(Object.assign(Readable.from([Buffer.from(reply.text)]), { statusCode: reply.status, headers: {} }));
      else request.emit('error', reset());
    });
    return request;
  };
}

const realNow = Date.now;
const offset = Date.parse(process.env.WITNESS_DATE) - realNow();
Date.now = () => realNow() + offset;
