import { expect, test } from 'vitest';
import { endpointOf } from '../../src/formats/endpoint';
import { readBody } from '../../src/formats/read-body';
import { PieceStore } from '../../src/wire/pieces';
import { anthropic, chat, converse, type Fields, gemini, system, user } from '../support/traffic';

const messages = [user('Hi')];
const BODIES = {
  responses: { model: 'm', input: 'Hi' },
  chat: { model: 'm', messages },
  anthropic: { anthropic_version: 'v', messages },
  gemini: { contents: [gemini.user({ text: 'Hi' })] },
  interactions: { model: 'm', system_instruction: 'Help.', input: 'Hi' },
  converse: { messages: [user([{ text: 'Hi' }])] },
};
const VERTEX = 'us-east5-aiplatform.googleapis.com/v1/projects/p/locations/l/publishers';
const GOOGLE = 'generativelanguage.googleapis.com/v1beta';
const BEDROCK = 'bedrock-runtime.us-east-1.amazonaws.com/model';

function recognise(address: string | undefined, fields: Fields, method?: string) {
  const body = Buffer.from(JSON.stringify(fields));
  const endpoint = endpointOf({ url: address && `https://${address}`, method, body }, readBody(body, new PieceStore()));
  return endpoint && [endpoint.format, endpoint.model];
}

test.each<[string, keyof typeof BODIES, string?]>([
  ['api.openai.com/v1/responses?beta=true', 'responses'],
  ['shop.openai.azure.com/openai/v1/responses', 'responses'],
  ['openrouter.ai/api/v1/responses', 'responses'],
  ['api.deepseek.com/responses', 'responses'],
  ['bedrock-mantle.us-east-1.api.aws/openai/v1/responses', 'responses'],
  ['api.x.ai/v1/responses', 'responses'],
  ['api.openai.com/v1/chat/completions', 'chat'],
  ['api.deepseek.com/chat/completions', 'chat'],
  ['api.moonshot.ai/v1/chat/completions/', 'chat'],
  [`${GOOGLE}/openai/chat/completions`, 'chat'],
  ['shop.openai.azure.com/openai/deployments/prod/chat/completions?api-version=2026-10-01', 'chat', 'prod'],
  ['api.anthropic.com/v1/messages?beta=true', 'anthropic'],
  ['bedrock-mantle.us-east-1.api.aws/anthropic/v1/messages', 'anthropic'],
  ['shop.services.ai.azure.com/anthropic/v1/messages', 'anthropic'],
  ['localhost:4000/team/a/v1/messages', 'anthropic'],
  [`${BEDROCK}/global.anthropic.claude-opus-4-6-v1%3A0/invoke`, 'anthropic', 'global.anthropic.claude-opus-4-6-v1:0'],
  [`${BEDROCK}/anthropic.claude-opus-4-8/invoke-with-response-stream`, 'anthropic', 'anthropic.claude-opus-4-8'],
  [`${BEDROCK}/amazon.nova-pro-v1:0/invoke`, 'converse', 'amazon.nova-pro-v1:0'],
  [`${VERTEX}/anthropic/models/claude-opus-4-5@20251101:rawPredict`, 'anthropic', 'claude-opus-4-5@20251101'],
  [`${VERTEX}/anthropic/models/claude-opus-5:streamRawPredict`, 'anthropic', 'claude-opus-5'],
  [`${GOOGLE}/models/gemini-4-argon:generateContent`, 'gemini', 'gemini-4-argon'],
  [`${GOOGLE}/models/gemini-4-argon%3AstreamGenerateContent?alt=sse`, 'gemini', 'gemini-4-argon'],
  [`${GOOGLE}/interactions`, 'interactions'],
  [`${VERTEX}/google/models/gemini-4-argon:generateContent`, 'gemini', 'gemini-4-argon'],
  [`${BEDROCK}/arn%3Aaws%3Abedrock%3Aprofile%2Fabc/converse`, 'converse', 'arn:aws:bedrock:profile/abc'],
  ['bedrock-runtime.<AWS_REGION>.amazonaws.com/model/m/converse-stream', 'converse', 'm'],
])('%s is %s', (address, format, model) => {
  expect(recognise(address, BODIES[format])).toEqual([format, model]);
});

test.each<[string, keyof typeof BODIES]>([
  ['api.openai.com/v1/responses/input_tokens', 'responses'],
  ['api.openai.com/v1/responses/compact', 'responses'],
  ['api.openai.com/v1/responses/resp_1/cancel', 'responses'],
  ['api.openai.com/v1/embeddings', 'responses'],
  ['localhost:11434/api/embed', 'responses'],
  ['api.anthropic.com/v1/messages/count_tokens?beta=true', 'anthropic'],
  ['api.anthropic.com/v1/messages/batches', 'anthropic'],
  [`${BEDROCK}/m/count-tokens`, 'converse'],
  [`${VERTEX}/anthropic/models/count-tokens:rawPredict`, 'anthropic'],
  [`${GOOGLE}/models/m:countTokens`, 'gemini'],
  [`${GOOGLE}/models/m%3AcomputeTokens`, 'gemini'],
  [`${GOOGLE}/models/m:embedContent`, 'gemini'],
  [`${GOOGLE}/cachedContents`, 'gemini'],
  [`${GOOGLE}/interactions/v1_abc/cancel`, 'interactions'],
  ['crm.example/v1/interactions', 'chat'],
])('%s is not checked', (address, format) => {
  expect(recognise(address, BODIES[format])).toBeUndefined();
});

test('nor is a GET, or a body that InvokeModel takes for an image', () => {
  expect(recognise('api.openai.com/v1/responses', BODIES.responses, 'GET')).toBeUndefined();
  expect(recognise(`${BEDROCK}/amazon.titan-image/invoke`, { taskType: 'TEXT_IMAGE' })).toBeUndefined();
});

test.each<[string | undefined, Fields]>([
  ...Object.entries(BODIES),
  ['responses', { type: 'response.create', model: 'm', input: [] }],
  ['responses', { model: 'gemini-3-pro', input: messages }],
  ['interactions', { model: 'gemini-3-pro', input: 'Hi' }],
  ['interactions', { model: 'm', input: [{ type: 'user_input', content: [] }] }],
  ['interactions', { agent: 'deep-research', previous_interaction_id: 'v1_abc', input: 'Go on.' }],
  ['anthropic', { model: 'claude-opus-5', messages }],
  ['anthropic', { model: 'm', system: 'Help.', messages }],
  ['anthropic', { model: 'm', messages, tools: [anthropic.tool('a')] }],
  ['chat', { model: 'claude-opus-5', messages: [system('Help.'), ...messages] }],
  ['chat', { model: 'claude-opus-5', messages, tools: [chat.tool('a')] }],
  ['converse', { system: [{ text: 'Help.' }], ...BODIES.converse, ...converse.tools('a') }],
  [undefined, { model: 'text-embedding-3-small', input: 'Hi' }],
  [undefined, { level: 'info', messages: ['started'] }],
])('with no URL the body decides: %s (%#)', (format, body) => {
  expect(recognise(undefined, body)?.[0]).toBe(format);
});
