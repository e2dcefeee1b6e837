import { expect, test } from 'vitest';
import {
  anthropic,
  chat,
  checkContent,
  converse,
  gemini,
  type Request,
  responses,
  URLS,
  user,
} from '../support/traffic';
import { eventStream, har, serverSentEvents } from '../support/traffic-containers';

const hi = [user('Hi')];
const onClaude = anthropic.request(hi);
const onGemini = gemini.request([gemini.user({ text: 'Hi' })]);
const onConverse = converse.request([user([{ text: 'Hi' }])]);
const onInvoke = {
  url: `${URLS.bedrock}/anthropic.claude-opus-4-8/invoke-with-response-stream`,
  body: { anthropic_version: 'bedrock-2023-05-31', messages: hi },
};

const claudeUsage = { input_tokens: 10, cache_read_input_tokens: 70, cache_creation_input_tokens: 20 };
const claudeEvents = [
  { type: 'message_start', message: { id: 'msg_1', usage: claudeUsage } },
  { type: 'message_delta', usage: { input_tokens: null, cache_read_input_tokens: null, output_tokens: 5 } },
];
const chatAnswer = { usage: { prompt_tokens: 100, prompt_tokens_details: { cached_tokens: 70 } } };
const responsesAnswer = { usage: { input_tokens: 100, input_tokens_details: { cached_tokens: 70 } } };
const geminiAnswer = { usageMetadata: { promptTokenCount: 100, cachedContentTokenCount: 70 } };
const geminiChunks = [geminiAnswer, { usageMetadata: { promptTokenCount: 100 } }];
const converseAnswer = { usage: { inputTokens: 10, cacheReadInputTokens: 70, cacheWriteInputTokens: 20 } };
const wrapped = (event: unknown) => ({ bytes: Buffer.from(JSON.stringify(event)).toString('base64') });
const json = JSON.stringify;

async function usageOf(request: Request, response: string | Buffer) {
  const { runs } = await checkContent(
    har([request], { encoding: 'base64', text: Buffer.from(response).toString('base64') }),
  );
  return runs[0]?.requests.map(({ usage }) => usage);
}

test.each([
  ['Chat Completions', chat.request(hi), json(chatAnswer)],
  ['a Chat Completions stream', chat.request(hi), serverSentEvents([{ usage: null }, chatAnswer])],
  ['DeepSeek', chat.request(hi), json({ usage: { prompt_tokens: 100, prompt_cache_hit_tokens: 70 } })],
  ['Kimi', chat.request(hi), json({ usage: { prompt_tokens: 100, cached_tokens: 70 } })],
  ['Responses', responses.request(hi), json(responsesAnswer)],
  ['a Responses stream', responses.request(hi), serverSentEvents([{ response: {} }, { response: responsesAnswer }])],
  ['Anthropic', onClaude, json({ usage: claudeUsage })],
  ['an Anthropic stream', onClaude, serverSentEvents(claudeEvents)],
  ['a stream that repeats its figures', onClaude, serverSentEvents([claudeEvents[0], { usage: claudeUsage }])],
  [
    'a stream whose last event has only some',
    onClaude,
    serverSentEvents([claudeEvents[0], { usage: { input_tokens: 10 } }]),
  ],
  ['an InvokeModel stream', onInvoke, eventStream(claudeEvents.map(wrapped))],
  ['Gemini', onGemini, json(geminiAnswer)],
  ['a Gemini stream', onGemini, serverSentEvents(geminiChunks)],
  ['a Gemini stream as an array', onGemini, json(geminiChunks)],
  ['Converse', onConverse, json(converseAnswer)],
  ['a Converse stream', onConverse, eventStream([{ role: 'assistant' }, converseAnswer])],
])('%s: the whole prompt and its cached part', async (_, request, response) => {
  expect(await usageOf(request, response)).toMatchObject([{ input_tokens: 100, cached_tokens: 70 }]);
});

test.each([
  ['an error page', '<html>Bad gateway</html>'],
  ['cut JSON', '{"usage": {"inputTok'],
  ['a cut event stream', eventStream([converseAnswer]).subarray(0, 50)],
  ['frames of no length', Buffer.alloc(64)],
])('%s gives no figures, and no fault', async (_, response) => {
  expect(await usageOf(onConverse, response)).toEqual([undefined]);
});
