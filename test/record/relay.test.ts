import { once } from 'node:events';
import { existsSync, statSync } from 'node:fs';
import type { ServerResponse } from 'node:http';
import { buffer, text } from 'node:stream/consumers';
import { brotliCompressSync, gzipSync } from 'node:zlib';
import { expect, test, vi } from 'vitest';
import { brokenConversation, chat, responses, user } from '../support/traffic';
import { CHAT_PATH, KEY, provider, recorder, USAGE } from './support';

const BODY = '{"model": "gpt-5", "top_p": 1.0,\n "messages": [{"role": "user", "content": "Où?"}]}';

/** A provider that sends one event, and leaves the rest to the test. */
async function streaming() {
  let open: ServerResponse;
  const upstream = await provider((response) => {
    open = response;
    response.write('data: {}\n\n');
  });
  const recording = await recorder(upstream.url);
  const answer = await recording.post(BODY);
  expect(`${(await once(answer, 'data'))[0]}`).toBe('data: {}\n\n');
  return { open, answer, recording };
}

test('status, headers and bytes pass unchanged, and the entry is on disk by then', async () => {
  const packed = brotliCompressSync(USAGE);
  const upstream = await provider((response) =>
    response.writeHead(201, 'Made', { 'content-encoding': 'br', 'set-cookie': ['a=1', 'b=2'] }).end(packed),
  );
  const recording = await recorder(upstream.url);
  const headers = { 'content-encoding': 'gzip', 'x-session-id': 's1', 'x-own': 'mine' };
  const answer = await recording.post(gzipSync(BODY), { path: `${CHAT_PATH}?trace=1`, headers });
  expect(answer).toMatchObject({ statusCode: 201, statusMessage: 'Made', headers: { 'set-cookie': ['a=1', 'b=2'] } });
  expect(await buffer(answer)).toEqual(packed);
  expect(upstream.seen).toMatchObject([
    {
      url: `${CHAT_PATH}?trace=1`,
      headers: { ...headers, authorization: `Bearer ${KEY}`, host: new URL(upstream.url).host },
      body: gzipSync(BODY),
    },
  ]);
  expect(recording.entries()).toEqual([
    {
      time: expect.any(String),
      url: upstream.url + CHAT_PATH,
      headers: { 'x-session-id': 's1' },
      status: 201,
      body: BODY,
      response: USAGE,
    },
  ]);
  if (process.platform !== 'win32') expect(statSync(recording.file).mode & 0o777).toBe(0o600);
  expect((await recording.stop()).runs[0].requests[0].usage?.input_tokens).toBe(77);
});

test('a stream is passed on as it arrives', async () => {
  const { open, answer, recording } = await streaming();
  open.end(`data: ${USAGE}\n\n`);
  await once(answer, 'end');
  expect((await recording.stop()).runs[0].requests[0].usage?.input_tokens).toBe(77);
});

test('a provider that breaks off does so for the client too', async () => {
  const { open, answer, recording } = await streaming();
  open.destroy();
  await expect(once(answer, 'end')).rejects.toThrow('aborted');
  await recording.stop();
  expect(recording.entries()).toMatchObject([{ response: 'data: {}\n\n' }]);
});

test('a client that leaves stops the provider', async () => {
  const { open, answer, recording } = await streaming();
  answer.destroy();
  await once(open, 'close');
  expect(recording.entries()).toHaveLength(1);
});

test('what is in flight at the end is kept', async () => {
  const { answer, recording } = await streaming();
  answer.on('error', () => {});
  expect((await recording.stop()).runs[0].requests).toHaveLength(1);
});

test('an upstream that is down gives 502 and a notice', async () => {
  const upstream = await provider();
  upstream.close();
  const recording = await recorder(upstream.url);
  const answer = await recording.post(BODY);
  expect([answer.statusCode, await text(answer)]).toEqual([502, expect.stringContaining('Cannot reach')]);
  expect(recording.notices).toEqual([expect.stringContaining(`Cannot reach ${upstream.url}`)]);
});

test('a request cannot choose its upstream, or become a WebSocket', async () => {
  const [upstream, other] = [await provider(), await provider()];
  const recording = await recorder(upstream.url);
  const { host } = new URL(other.url);
  expect((await recording.post(BODY, { path: other.url + CHAT_PATH })).statusCode).toBe(400);
  await text(await recording.post(BODY, { path: `//${host}${CHAT_PATH}`, headers: { host } }));
  expect((await recording.post('', { headers: { connection: 'upgrade', upgrade: 'websocket' } })).statusCode).toBe(426);
  expect([upstream.seen.length, other.seen.length]).toEqual([1, 0]);
});

test('no credential is written, even where a prompt or a response repeats it', async () => {
  const [inQuery, inBody, inEnvironment] = ['dummy-query-key', 'dummy-server-token', 'dummy-other-key'];
  const upstream = await provider((response) =>
    response.writeHead(401).end(JSON.stringify({ error: { message: `Wrong: ${KEY} ${inQuery} ${inBody}` } })),
  );
  const recording = await recorder(upstream.url, { env: { ANTHROPIC_API_KEY: inEnvironment } });
  const tools = [{ type: 'mcp', server_label: 'crm', authorization: inBody }];
  const body = JSON.stringify(responses.request([user(`Mine are ${KEY} and ${inEnvironment}`)], { tools }).body);
  expect(await text(await recording.post(body, { path: `/v1/responses?key=${inQuery}` }))).toContain(inBody);
  expect(`${upstream.seen[0].body}`).toBe(body);
  expect(recording.text()).toContain('Wrong: [hidden] [hidden] [hidden]');
  expect(recording.text()).not.toContain('dummy');
});

test('other calls pass and are not kept, and an empty recording leaves no file', async () => {
  const upstream = await provider();
  const recording = await recorder(upstream.url);
  for (const [path, body] of [
    ['/oauth/token', '{"refresh_token":"r"}'],
    ['/v1/files', '{ binary'],
    ['/v1/embeddings', '{"model":"m","input":"a"}'],
  ])
    expect(await text(await recording.post(body, { path }))).toBe(USAGE);
  await expect(recording.stop()).rejects.toThrow('No LLM request was recorded');
  expect(existsSync(recording.file)).toBe(false);
});

test('a request that cannot be kept is passed on, and the result is no pass', async () => {
  const recording = await recorder((await provider()).url);
  await text(await recording.post(JSON.stringify(chat.request([user('Hi')]).body)));
  expect(await text(await recording.post('packed', { headers: { 'content-encoding': 'unheard-of' } }))).toBe(USAGE);
  expect(await recording.stop()).toMatchObject({
    ok: false,
    unreadable: [{ message: expect.stringContaining('not recorded') }],
  });
});

test('a finding is told as it happens', async () => {
  const errors: string[] = [];
  const recording = await recorder((await provider()).url, {
    onFinding: ({ severity, request, cause }) => severity === 'error' && errors.push(`${request} ${cause}`),
  });
  for (const { body } of brokenConversation()) await text(await recording.post(JSON.stringify(body)));
  await vi.waitFor(() => expect(errors).toEqual(['3 system-changed']));
  expect((await recording.stop()).ok).toBe(false);
});
