// A stand-in provider and a recorder in front of it, both on loopback.
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { createServer, type IncomingMessage, request, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { join } from 'node:path';
import { buffer } from 'node:stream/consumers';
import { onTestFinished } from 'vitest';
import { type RecordOptions, record } from '../../src/api/record';
import { folderWith } from '../support/cli';

export const KEY = 'dummy-key-for-tests';
export const CHAT_PATH = '/v1/chat/completions';
export const USAGE = '{"usage":{"prompt_tokens":77}}';

export type Handler = (response: ServerResponse, request: IncomingMessage) => void;

export async function provider(handle: Handler = (response) => response.end(USAGE)) {
  const seen: { url?: string; headers: IncomingMessage['headers']; body: Buffer }[] = [];
  const server = createServer(async (incoming, response) => {
    seen.push({ url: incoming.url, headers: incoming.headers, body: await buffer(incoming) });
    handle(response, incoming);
  }).listen(0, '127.0.0.1');
  await once(server, 'listening');
  const close = () => server.close().closeAllConnections();
  onTestFinished(close);
  return { url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`, seen, close };
}

export async function recorder(upstream: string, options: Partial<RecordOptions> = {}) {
  const file = join(folderWith(), 'traffic.jsonl');
  const stopper = new AbortController();
  const notices: string[] = [];
  let report: ReturnType<typeof record>;
  const url = await new Promise<string>((onListening, reject) => {
    const onNotice = (notice: string) => notices.push(notice);
    report = record([], { emit: file, upstream, env: {}, signal: stopper.signal, onListening, onNotice, ...options });
    report.catch(reject);
  });
  onTestFinished(() => stopper.abort());
  const text = () => readFileSync(file, 'utf8');
  return {
    url,
    file,
    notices,
    text,
    entries: () =>
      text()
        .split('\n')
        .filter(Boolean)
        .map((line) => JSON.parse(line)),
    stop() {
      stopper.abort();
      return report;
    },
    /** Resolves once the response's headers have come. */
    async post(body: string | Buffer, { path = CHAT_PATH, headers = {} } = {}): Promise<IncomingMessage> {
      const sent = request(url, { method: 'POST', path, headers: { authorization: `Bearer ${KEY}`, ...headers } });
      return (await once(sent.end(body), 'response'))[0];
    },
  };
}
