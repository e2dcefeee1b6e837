import { once } from 'node:events';
import { connect as connectHttp2 } from 'node:http2';
import { connect } from 'node:net';
import { gzipSync } from 'node:zlib';
import { BedrockRuntimeClient, InvokeModelWithResponseStreamCommand } from '@aws-sdk/client-bedrock-runtime';
import { expect, onTestFinished, test } from 'vitest';
import { ScriptedProvider } from '../../src/agent/script/provider';
import { providerUrl } from '../../src/agent/transport/addresses';
import { listen } from '../../src/agent/transport/server';
import { loadScenario } from '../../src/sources/load-scenario';
import { LIMITS, MIB } from '../../src/support/limits';
import { faultsIn, RESPONSES, stage } from './support';

const CHAT = { steps: [{ user: 'Hi' }, { say: 'Hello.' }, { user: 'More' }, { say: 'No.' }] };
const OPENING = '{"model":"gpt-5","input":"Hi"}';

test.each([
  ['cut-off JSON', '{"model":"gpt-5","input":[', /cut off/],
  ['no body', '', /cut off/],
  ['a list', '[]', /expected an object/],
  ['bytes that are not UTF-8', Buffer.from('{"input":"\xff"}', 'latin1'), /not UTF-8/],
  ['deep nesting', `{"input":${'['.repeat(50_000)}`, /nested more than/],
  ['no conversation', '{"model":"gpt-5"}', /holds no conversation/],
  ['an unknown response', '{"model":"gpt-5","input":"x","previous_response_id":"resp_9"}', /was not given/],
])('%s gets a 400 that says why, and the script goes on', async (_, body, reason) => {
  const { post, turn, report } = stage(CHAT, []);
  expect(await post(body)).toMatchObject({ status: 400, error: { message: expect.stringMatching(reason) } });
  await turn('Hi');
  await turn('More');
  expect(faultsIn(await report())).toEqual(['script-mismatch/bad-request']);
});

test.each([
  ['__proto__', '{"__proto__":{"stream":true},"model":"gpt-5","input":[{"__proto__":1,"role":"user","content":"Hi"}]}'],
  ['duplicate keys', '{"model":1,"input":3,"model":"gpt-5","input":"Hi"}'],
  ['lone surrogates', '{"model":"gpt-5\\ud800","input":"\\udc00"}'],
  [
    'members of the wrong type',
    '{"model":[],"input":[null,1,{"type":"constructor"}],"tools":[null],"tool_choice":{"name":5}}',
  ],
  ['gzip', gzipSync(OPENING)],
])('a body with %s is answered', async (_, body) => {
  expect(await stage(CHAT, []).post(body)).toMatchObject({ status: 200, output: [{ content: [{ text: 'Hello.' }] }] });
});

test('an unknown route is a warning that does not quote the path', async () => {
  const { post, turn, report } = stage(CHAT, []);
  expect((await post({}, 'https://gateway.example/planted-1234/embeddings')).status).toBe(400);
  await turn('Hi');
  await turn('More');
  const checked = await report();
  expect(faultsIn(checked)).toEqual(['script-mismatch/unsupported-request']);
  expect(checked.ok).toBe(true);
  expect(JSON.stringify(checked)).not.toContain('planted');
});

test('refusals alone are no run, and a finished run answers nothing', async () => {
  const { post, report } = stage(CHAT, []);
  await post('{', RESPONSES);
  await expect(report()).rejects.toThrow(/No LLM request arrived.\nRefused: .*cut off/);
  expect((await post(OPENING)).error.message).toContain('The run is over');
});

test.each([
  ['/messages', 'claude-opus-5-5', 'https://api.anthropic.com/v1/messages'],
  ['/v1/v1/messages?beta=true', 'claude-opus-5-5', 'https://api.anthropic.com/v1/messages?beta=true'],
  ['/v1/chat/completions', 'kimi-k3', 'https://api.moonshot.ai/v1/chat/completions'],
  ['/v1/chat/completions', 'deepseek-chat', 'https://gateway.example/v1/chat/completions'],
  ['/groq/openai/v1/chat/completions', 'llama-4', 'https://api.groq.com/openai/v1/chat/completions'],
  ['/deepseek/chat/completions', 'deepseek-chat', 'https://api.deepseek.com/chat/completions'],
  ['/openai/v1/responses', 'mine', 'https://example.openai.azure.com/openai/v1/responses'],
  ['/v1/models/g:generateContent', '', 'https://generativelanguage.googleapis.com/v1beta/models/g:generateContent'],
])("%s for %s is captured under the provider's own URL", (path, model, url) => {
  expect(providerUrl(path, model)).toBe(url);
});

async function serve() {
  const scripted = new ScriptedProvider(loadScenario(CHAT));
  const { url, close } = await listen((incoming) => scripted.answer(incoming));
  onTestFinished(close);
  const open = () => connect(Number(new URL(url).port), '127.0.0.1');
  const works = async () => (await fetch(`${url}/v1/responses`, { method: 'POST', body: OPENING })).status === 200;
  return { url, open, works };
}

test('a WebSocket upgrade gets a 426, on which clients fall back to HTTP', async () => {
  const socket = (await serve()).open();
  socket.write('GET /v1/responses HTTP/1.1\r\nHost: x\r\nConnection: Upgrade\r\nUpgrade: websocket\r\n\r\n');
  expect(String(await once(socket, 'data'))).toMatch(/^HTTP\/1.1 426.*WebSocket is not served/s);
});

test('a body past the limit gets a 400', async () => {
  const { url } = await serve();
  const chunk = Buffer.alloc(MIB, ' ');
  async function* oversized() {
    for (let sent = 0; sent <= LIMITS.entryBytes; sent += MIB) yield chunk;
  }
  const response = await fetch(`${url}/v1/responses`, { method: 'POST', body: oversized(), duplex: 'half' });
  expect([response.status, (await response.json()).message]).toEqual([400, expect.stringContaining('128 MiB')]);
});

test.each([
  '',
  'P',
  '\x16\x03\x01 not HTTP at all\r\n\r\n',
  'PRI * HTTP/2.0\r\n\r\nSM\r\n\r\n and then nonsense',
  'POST /v1/responses HTTP/1.1\r\nHost: x\r\nContent-Length: 99\r\n\r\n{"mo',
])('the server outlives a client that sends %j and leaves', async (bytes) => {
  const { open, works } = await serve();
  await once(open().end(bytes).resume(), 'close');
  expect(await works()).toBe(true);
});

test('the server outlives an HTTP/2 request that is cancelled', async () => {
  const { url, works } = await serve();
  const session = connectHttp2(url);
  const stream = session.request({ ':method': 'POST', ':path': '/model/m/converse' }).on('error', () => {});
  await new Promise((resolve) => stream.write('{"mess', resolve));
  stream.destroy(new Error('cancelled'));
  await new Promise((resolve) => session.close(resolve));
  expect(await works()).toBe(true);
});

test("InvokeModel streams Anthropic's events inside the event stream", async () => {
  const credentials = { accessKeyId: 'dummy', secretAccessKey: 'dummy' };
  const client = new BedrockRuntimeClient({ endpoint: (await serve()).url, region: 'us-east-1', credentials });
  const body = JSON.stringify({ anthropic_version: 'bedrock-2023-05-31', messages: [{ role: 'user', content: 'Hi' }] });
  const response = await client.send(
    new InvokeModelWithResponseStreamCommand({ modelId: 'anthropic.claude-opus-5-5', body }),
  );
  let text = '';
  for await (const { chunk } of response.body)
    text += JSON.parse(Buffer.from(chunk.bytes).toString()).delta?.text ?? '';
  expect(text).toBe('Hello.');
});
