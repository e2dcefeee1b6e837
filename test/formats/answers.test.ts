import { expect, test } from 'vitest';
import { readAnswer } from '../../src/formats/read-answer';
import { eventStream, serverSentEvents } from '../support/traffic-containers';

const read = (format, response, status?) =>
  readAnswer({ body: Buffer.alloc(0), response, status }, { format } as never) as NonNullable<
    ReturnType<typeof readAnswer>
  >;
const usage = { input_tokens: 100, cached_tokens: 70, written_tokens: 20 };

const claude = {
  usage: {
    input_tokens: 10,
    cache_read_input_tokens: 70,
    cache_creation_input_tokens: 20,
    cache_creation: { ephemeral_5m_input_tokens: 5, ephemeral_1h_input_tokens: 15 },
  },
  diagnostics: { cache_miss_reason: { type: 'tools_changed' } },
};
const edits = { context_management: { applied_edits: [{ type: 'clear_tool_uses_20250919' }] } };

test.each([
  ['whole', { ...claude, ...edits }],
  ['streamed', serverSentEvents([{ message: claude }, { usage: { input_tokens: 0, output_tokens: 3 }, ...edits }])],
])("Anthropic's account of the cache, %s", (_, response) => {
  expect(read('anthropic', response)).toMatchObject({
    usage,
    longWrittenTokens: 15,
    missReason: 'tools_changed',
    serverEdit: 'clear_tool_uses_20250919',
    failure: undefined,
  });
});

test('a comparison that could not be made is no reason for a miss', () => {
  const diagnostics = { cache_miss_reason: { type: 'previous_message_not_found' } };
  expect(read('anthropic', { ...claude, diagnostics }).missReason).toBeUndefined();
});

test("OpenAI's account of the cache, in an event with a line separator and no blank line after it", () => {
  const details = { cached_tokens: 70, cache_write_tokens: 20, cache_write_tokens_details: { ttl_12h_tokens: 15 } };
  const response = {
    error: null,
    output: [{ type: 'compaction', encrypted_content: 'a\u2028b' }],
    usage: { input_tokens: 100, input_tokens_details: details },
    prompt_cache_diagnostics: { type: 'cache_miss', reason: 'context_compacted' },
  };
  expect(read('responses', `data: ${JSON.stringify({ response })}`)).toMatchObject({
    usage,
    longWrittenTokens: 15,
    missReason: 'context_compacted',
    serverEdit: 'compaction',
    failure: undefined,
  });
});

test.each([
  ['OpenRouter', { prompt_tokens_details: { cached_tokens: 70, cache_write_tokens: 20 } }],
  ['Qwen', { prompt_tokens_details: { cached_tokens: 70, cache_creation_input_tokens: 20 } }],
  ['LiteLLM', { prompt_tokens_details: null, cache_read_input_tokens: 70, cache_creation_input_tokens: 20 }],
])('reads and writes at %s', (_, counts) => {
  expect(read('chat', { usage: { prompt_tokens: 100, ...counts } }).usage).toEqual(usage);
});

test("Mistral's reads, Groq's streams and a router's upstream", () => {
  const counts = { prompt_tokens: 10, num_cached_tokens: 9 };
  expect(read('chat', serverSentEvents([{ provider: 'Mistral', x_groq: { usage: counts } }]))).toMatchObject({
    usage: { input_tokens: 10, cached_tokens: 9 },
    upstream: 'Mistral',
  });
});

test("Bedrock's writes by lifetime", () => {
  const cacheDetails = [{ ttl: '1h', inputTokens: 15 }];
  const counts = { inputTokens: 10, cacheReadInputTokens: 70, cacheWriteInputTokens: 20, cacheDetails };
  expect(read('converse', () => eventStream([{ usage: counts }]))).toMatchObject({ usage, longWrittenTokens: 15 });
});

test("the last count of Gemini's stream stands, even if it is lower", () => {
  const chunks = [15, 13].map((promptTokenCount) => ({ usageMetadata: { promptTokenCount } }));
  expect(read('gemini', serverSentEvents(chunks)).usage).toEqual({ input_tokens: 13, cached_tokens: 0 });
});

const message = 'tools.1: no such field';
test.each([
  ["xAI's words for a code", { code: 'Client specified an invalid argument', error: message }, undefined],
  ["the name of AWS's exception", { __type: 'ValidationException', message }, undefined],
  ['a type alone', { type: 'error', error: { type: 'invalid_request_error', message } }, undefined],
  ['a status alone', { message }, 400],
  ['a status in the envelope', { status_code: 422, body: JSON.stringify({ detail: message }) }, undefined],
  ['a code in a list', [{ error: { code: 400, status: 'INVALID_ARGUMENT', message } }], undefined],
  ["a router's upstream", { error: { code: 400, message: 'Provider error', metadata: { raw: message } } }, 200],
  ['an event', serverSentEvents([{ type: 'error', code: 'context_length_exceeded', message }]), 200],
])('a refusal shown by %s', (_, response, status) => {
  expect(read('chat', response, status).failure).toEqual({ invalid: true, message });
});

test.each([
  ['a rate limit', undefined, 429],
  ['a gateway', '<html>Bad gateway</html>', 502],
  ['an overload in a stream', serverSentEvents([{ type: 'error', error: { type: 'overloaded_error' } }]), 200],
  ['a failed response', { response: { error: { code: 'server_error', message } } }, 200],
  ['a wrong key at OpenAI', { error: { type: 'invalid_request_error', code: 'invalid_api_key' } }, undefined],
  ['a wrong key at Google', { error: { code: 400, message: 'API key not valid.' } }, 400],
  ['an empty balance', { error: { type: 'invalid_request_error', message: 'Your credit balance is too low' } }, 400],
  ['a content filter', { error: { code: 'content_filter', message } }, 400],
])('%s is a failure, and no fault of the request', (_, response, status) => {
  expect(read('chat', response, status).failure).toEqual({ invalid: false });
});

test.each([
  ["Kimi's last choice", { choices: [{ delta: {}, usage: { prompt_tokens: 100, cached_tokens: 70 } }] }],
  ["llama.cpp's timings", { choices: [], timings: { cache_n: 70, prompt_n: 30 } }],
  ['timings beside usage', { usage: { prompt_tokens: 100 }, timings: { cache_n: 70, prompt_n: 30 } }],
])('usage in %s', (_, event) => {
  expect(read('chat', serverSentEvents([event])).usage).toEqual({ input_tokens: 100, cached_tokens: 70 });
});
