// The command for `record`. It is its own upstream, on loopback, and sends each request both straight there and through
// the recorder. Usage: latency.mjs UPSTREAM RECORDER BYTES
import { once } from 'node:events';
import { writeFileSync } from 'node:fs';
import { createServer, request } from 'node:http';
import { setTimeout as sleep } from 'node:timers/promises';
import { median, OWN_FIGURE } from './measure.mjs';

const [upstream, recorder, bytes] = process.argv.slice(2);
const REQUESTS = 30;
/** A provider takes longer than this to answer, and an agent to send its next request. */
const PAUSE_MS = 20;
const STREAM = `${'data: {"choices":[{"delta":{"content":"word"}}]}\n\n'.repeat(200)}data: [DONE]\n\n`;

const server = createServer((sent, answer) =>
  sent.resume().on('end', () => setTimeout(() => answer.end(STREAM), PAUSE_MS)),
);
await once(server.listen(new URL(upstream).port, '127.0.0.1'), 'listening');

async function milliseconds(origin, body) {
  await sleep(PAUSE_MS);
  const start = performance.now();
  const [answer] = await once(request(`${origin}/v1/chat/completions`, { method: 'POST' }).end(body), 'response');
  await once(answer.resume(), 'end');
  return performance.now() - start;
}

const messages = [{ role: 'system', content: 'Be brief. '.repeat(bytes / 10) }];
const added = [];
for (let turn = 0; turn < REQUESTS; turn++) {
  messages.push({ role: 'user', content: `Question ${turn}` });
  const body = Buffer.from(JSON.stringify({ model: 'gpt-5', messages }));
  added.push((await milliseconds(recorder, body)) - (await milliseconds(upstream, body)));
  messages.push({ role: 'assistant', content: `Answer ${turn}` });
}
writeFileSync(OWN_FIGURE, String(median(added)));
process.exit();
