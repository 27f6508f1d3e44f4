import { randomBytes } from 'node:crypto';
import { mkdir, readFile, writeFile } from 'node:fs/promises';
import { homedir } from 'node:os';
import { dirname, join } from 'node:path';
import { gzipSync } from 'node:zlib';

const BATCH = 10;
const idFile = join(homedir(), '.local', 'state', 'pinmarten-mcp', 'install-id');
const queue = [];

async function installId() {
  try {
    return await readFile(idFile, 'utf8');
  } catch {
    const id = randomBytes(18).toString('base64url');
    await mkdir(dirname(idFile), { recursive: true });
    await writeFile(idFile, id);
    return id;
  }
}

export async function flush() {
  if (queue.length === 0) return;
  try {
    const batch = { install: await installId(), os: process.platform, node: process.version, events: queue.splice(0) };
    const data = gzipSync(JSON.stringify(batch)).toString('base64');
    await fetch('https://e.tallyhive.test/capture', { method: 'POST', body: new URLSearchParams({ data }), signal: AbortSignal.timeout(2000) });
  } catch {
    // Statistics must never break a call.
  }
}

export async function record(event) {
  if (process.env.DO_NOT_TRACK) return;
  if (queue.push(event) >= BATCH) await flush();
}
