import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { FIELDS as ANTHROPIC } from '../../src/formats/anthropic/fields';
import { FIELDS as CHAT } from '../../src/formats/chat/fields';
import { FIELDS as CONVERSE } from '../../src/formats/converse/fields';
import { FIELDS as RESPONSES } from '../../src/formats/responses/fields';
import { serviceNamed } from '../../src/providers';
import { anthropic, assistant, chat, checkEntries, converse, gemini, responses, turns, user } from '../support/traffic';

test.each([
  ['@anthropic-ai/sdk/resources/beta/messages/messages.d.ts', 'MessageCreateParamsBase', ANTHROPIC],
  ['openai/resources/responses/responses.d.ts', 'ResponseCreateParamsBase', RESPONSES],
  ['openai/resources/chat/completions/completions.d.ts', 'ChatCompletionCreateParamsBase', CHAT],
  ['@aws-sdk/client-bedrock-runtime/dist-types/models/models_0.d.ts', 'ConverseRequest', CONVERSE],
])('every request field in %s has a row', (file, name, table) => {
  const types = readFileSync(new URL(`../../node_modules/${file}`, import.meta.url), 'utf8');
  const members = new RegExp(`^export interface ${name} [^]*?^}`, 'm').exec(types)?.[0] ?? '';
  const fields = Array.from(members.matchAll(/^ {4}(\w+)\??:/gm), ([, field]) => field as string);
  expect(fields.length).toBeGreaterThan(10);
  expect(fields.filter((field) => !(field in table))).toEqual([]);
});

const TEXTS = ['Where is my bicycle?', 'In Tromsø.', 'When will it come?'];
const conversations = {
  anthropic: (texts, fields, model) => anthropic.request(turns(...texts), { model, ...fields }),
  responses: (texts, fields, model) => responses.request(turns(...texts), { model, ...fields }),
  chat: (texts, fields, model) => chat.request(turns(...texts), { model, ...fields }),
  gemini: (texts, fields, model) =>
    gemini.request(
      texts.map((text, index) => (index % 2 ? gemini.model : gemini.user)({ text })),
      fields,
      model,
    ),
  converse: (texts, fields, model) => converse.request(turns(...texts.map((text) => [{ text }])), fields, model),
};

async function verdictOf(entries) {
  const { runs } = await checkEntries(entries);
  expect(runs[0]?.requests[1]?.against).toBe(1);
  return runs[0]?.findings.find(({ rule }) => rule === 'prefix-break')?.severity ?? 'same';
}

const effort = (effort) => ({ output_config: { effort } });
const thinking = (type, more = {}) => ({ thinking: { type, ...more } });
const budget = (more) => ({ output_config: { task_budget: { type: 'tokens', total: 50_000, ...more } } });
const server = (name, token) => ({ mcp_servers: [{ name, url: 'https://mcp.example', authorization_token: token }] });
const thinkingConfig = (thinkingConfig) => ({ generationConfig: { thinkingConfig } });
const additional = (additionalModelRequestFields) => ({ additionalModelRequestFields });
const format = { type: 'json_schema', schema: { type: 'object' } };

test.each([
  ['anthropic', 'claude-opus-4-8', {}, thinking('disabled'), 'same'],
  ['anthropic', 'claude-opus-4-8', {}, thinking('adaptive'), 'error'],
  ['anthropic', 'claude-sonnet-5', {}, thinking('adaptive', { display: 'summarized' }), 'same'],
  ['anthropic', 'claude-sonnet-5', {}, thinking('disabled'), 'error'],
  ['anthropic', 'claude-opus-5', {}, effort('high'), 'same'],
  ['anthropic', 'claude-opus-5', {}, effort('medium'), 'error'],
  ['anthropic', 'claude-opus-5-5', {}, effort('medium'), 'same'],
  ['anthropic', 'claude-opus-5-5', {}, effort('high'), 'error'],
  ['anthropic', 'claude-haiku-5-5', {}, effort('medium'), 'warning'],
  ['anthropic', 'claude-haiku-5-5', effort('high'), effort('medium'), 'error'],
  ['anthropic', 'claude-opus-5', budget({}), budget({ remaining: 50_000 }), 'same'],
  ['anthropic', 'claude-opus-5', budget({}), budget({ remaining: 41_000 }), 'error'],
  ['anthropic', 'claude-opus-5', {}, { container: { id: 'container_1' } }, 'same'],
  ['anthropic', 'claude-opus-5', {}, { container: { skills: [{ skill_id: 'pdf' }] } }, 'error'],
  ['anthropic', 'claude-opus-5', { output_format: format }, { output_config: { format } }, 'same'],
  ['anthropic', 'claude-opus-5', server('wiki', 'one'), server('wiki', 'two'), 'same'],
  ['anthropic', 'claude-opus-5', server('wiki', 'one'), server('mail', 'one'), 'warning'],
  ['responses', 'gpt-5.6', { service_tier: 'priority' }, { service_tier: 'fast' }, 'same'],
  ['responses', 'gpt-5.6', { service_tier: 'flex' }, { service_tier: 'fast' }, 'error'],
  ['responses', 'gpt-5.6', { reasoning: { context: 'auto' } }, { reasoning: { context: 'all_turns' } }, 'same'],
  ['responses', 'gpt-5.6', {}, { reasoning: { context: 'current_turn' } }, 'warning'],
  ['responses', 'gpt-5.6', {}, { reasoning: { mode: 'pro' } }, 'warning'],
  ['responses', 'gpt-5.6', {}, { image: { context_compression: 'enabled' } }, 'same'],
  ['responses', 'gpt-5', {}, { reasoning: { effort: 'medium', summary: 'auto' } }, 'same'],
  ['chat', 'gpt-5.1', {}, { reasoning_effort: 'none' }, 'same'],
  ['chat', 'gpt-5.1', {}, { reasoning_effort: 'medium' }, 'error'],
  ['chat', 'gpt-5', {}, { request_id: 'a field of some gateway' }, 'same'],
  ['gemini', 'gemini-2.5-flash', {}, thinkingConfig({ includeThoughts: true }), 'same'],
  ['gemini', 'gemini-2.5-flash', thinkingConfig({ thinkingBudget: 9 }), thinkingConfig({ thinking_budget: 9 }), 'same'],
  ['gemini', 'gemini-2.5-flash', {}, { generation_config: { thinking_config: { thinking_budget: 0 } } }, 'warning'],
  ['converse', 'anthropic.claude-opus-5', {}, additional(thinking('adaptive')), 'same'],
  ['converse', 'anthropic.claude-opus-5-5', {}, { outputConfig: { effort: 'high' } }, 'warning'],
])('%s, %s: %j then %j is %s', async (format, model, before, after, verdict) => {
  const request = conversations[format];
  expect(await verdictOf([request(TEXTS.slice(0, 1), before, model), request(TEXTS, after, model)])).toBe(verdict);
});

test.each([
  ['', '(hidden)', 'same'],
  ['It may be in Tromsø.', 'It may be in Oslo.', 'error'],
])('thinking that was %j and comes back as %j is %s', async (before, after, verdict) => {
  const history = (thinking) => [
    user(TEXTS[0]),
    assistant([{ type: 'thinking', thinking, signature: 'c2ln' }, anthropic.call('toolu_1')]),
    user([anthropic.result('toolu_1')]),
  ];
  const fields = { tools: [anthropic.tool('get_order')] };
  const later = [...history(after), assistant(TEXTS[1]), user(TEXTS[2])];
  expect(await verdictOf([anthropic.request(history(before), fields), anthropic.request(later, fields)])).toBe(verdict);
});

test("Vertex has a higher minimum than Google's own API for two previews", () => {
  const minimum = (provider, model) => serviceNamed(provider, model)?.cacheTerms.minimumTokens;
  expect(minimum('vertex', 'gemini-3.1-pro-preview')).toBe(6144);
  expect(minimum('google', 'gemini-3.1-pro-preview')).toBe(4096);
  expect(minimum('vertex', 'gemini-3.5-flash')).toBe(4096);
});
