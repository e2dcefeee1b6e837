// Each mended twin is what the finding's fix says to send, and must raise nothing at all.
import { describe } from 'vitest';
import { BETAS } from '../../src/formats/anthropic/betas';
import { anthropic, assistant, chat, converse, type Fields, gemini, responses, system, user } from '../support/traffic';
import { many, sentTo, testRefusals } from '../support/traffic-refusals';

const hi = user('Hi');

describe('Claude', () => {
  const on = (model: string, fields: Fields, betas?: string[]) =>
    anthropic.request([hi], { model: `claude-${model}`, ...fields }, betas);
  const thinking = (budget_tokens: number, max_tokens: number, more: Fields = {}, betas?: string[]) =>
    on('sonnet-4-5', { max_tokens, thinking: { type: 'enabled', budget_tokens }, ...more }, betas);
  const tools = [anthropic.tool('a')];
  const off = { thinking: { type: 'disabled' } };
  const versioned = (version: string, fields: Fields) => ({
    ...on('sonnet-4-6', fields),
    headers: { 'anthropic-version': version },
  });
  const documented = { messages: [hi, assistant([{ type: 'document' }]), hi] };
  const prefilled = (words: string) => ({ messages: [hi, assistant(words)] });
  const effort = { messages: [hi, system([], { output_config: { effort: 'low' } })] };
  const onBedrock = (maxTokens: number) =>
    converse.request(
      [user([{ text: 'Hi' }])],
      {
        inferenceConfig: { maxTokens },
        additionalModelRequestFields: { thinking: { type: 'enabled', budget_tokens: 2000 } },
      },
      'anthropic.claude-sonnet-4-6',
    );
  const BUDGET = '/thinking/budget_tokens';
  testRefusals([
    ['a budget at the limit', `error conflicting-state ${BUDGET}`, thinking(2000, 2000), thinking(2000, 2001)],
    [
      'the same, unlike when interleaved',
      `error conflicting-state ${BUDGET}`,
      thinking(2000, 2000, { tools }, []),
      thinking(2000, 2000, { tools }, ['interleaved-thinking-2025-05-14']),
    ],
    [
      'the same on Converse',
      `error conflicting-state /additionalModelRequestFields${BUDGET}`,
      onBedrock(1000),
      onBedrock(4000),
    ],
    ['a small budget', `error setting-value ${BUDGET}`, thinking(500, 2000), thinking(1024, 2000)],
    ['too much output', 'error setting-value /max_tokens', thinking(1024, 64_001), thinking(1024, 64_000)],
    [
      'a temperature while thinking',
      'error conflicting-state /temperature',
      thinking(1024, 2000, { temperature: 0 }),
      thinking(1024, 2000, { temperature: 1 }),
    ],
    [
      'temperature with top_p',
      'error conflicting-state /top_p',
      on('haiku-4-5', { temperature: 0, top_p: 1 }),
      on('haiku-4-5', { temperature: 0 }),
    ],
    [
      'a temperature from 4.7',
      'error unsupported-on-model /temperature',
      on('opus-4-7', { temperature: 0 }),
      on('opus-4-6', { temperature: 0 }),
    ],
    [
      'thinking turned off',
      'error unsupported-on-model /thinking/type',
      on('opus-5-6', off),
      on('opus-5-6', { output_config: { effort: 'low' } }),
    ],
    [
      'the same above high effort',
      'error unsupported-on-model /thinking/type',
      on('opus-5', { ...off, output_config: { effort: 'max' } }),
      on('opus-5', { ...off, output_config: { effort: 'high' } }),
    ],
    [
      'top_k in the newer version',
      'error api-version /top_k',
      versioned('2026-10-21', { top_k: 5 }),
      versioned('2023-06-01', { top_k: 5 }),
    ],
    [
      "the assistant's document there",
      'error api-version /messages/1/content/0',
      versioned('2026-10-21', documented),
      versioned('2023-06-01', documented),
    ],
    ...[{ fallback_credit_token: 't' }, { resumption: { token: 't' } }].map(
      (token): Parameters<typeof testRefusals>[0][0] => [
        `a prefill, unlike with ${Object.keys(token)}`,
        'error unsupported-on-model /messages/1/content',
        on('opus-4-8', prefilled('So')),
        on('opus-4-8', { ...prefilled('So'), ...token }),
      ],
    ),
    [
      'a prefill that ends in a space',
      'error message-shape /messages/1/content',
      on('opus-4-5', prefilled('So ')),
      on('opus-4-5', prefilled('So')),
    ],
    [
      'a forced tool that is not declared',
      'error unknown-tool-reference /tool_choice',
      on('opus-4-8', { tools, tool_choice: { type: 'tool', name: 'b' } }),
      on('opus-4-8', { tools, tool_choice: { type: 'tool', name: 'a' } }),
    ],
    [
      'a feature beside an unknown beta',
      'warning missing-beta /messages/1/output_config',
      on('opus-5-5', effort, ['brand-new-2027-01-01']),
      on('opus-5-5', effort, [BETAS.perTurnControl]),
    ],
    [
      'a feature beside an unrelated beta',
      'error missing-beta /messages/1/output_config',
      on('opus-5-5', effort, ['fast-mode-2026-02-01']),
      on('opus-5-5', effort, [BETAS.outputConfig]),
    ],
  ]);
});

describe('OpenAI and compatible hosts', () => {
  const asking = (fields: Fields) => chat.request([hi], fields);
  const offering = (count: number) => asking({ tools: many(count, (i) => chat.tool(`t${i}`)) });
  const deepseek = (type: string) =>
    sentTo(
      'https://api.deepseek.com/chat/completions',
      asking({ model: 'deepseek-v4-flash', thinking: { type }, tool_choice: 'required', tools: [chat.tool('a')] }),
    );
  const reasoning = (effort: string) => responses.request([hi], { temperature: 0, reasoning: { effort } });
  const json = (words: string) => chat.request([user(words)], { response_format: { type: 'json_object' } });
  testRefusals([
    [
      'a long cache key',
      'error setting-value /prompt_cache_key',
      asking({ prompt_cache_key: 'k'.repeat(65) }),
      asking({ prompt_cache_key: 'k'.repeat(64) }),
    ],
    ['129 tools', 'error too-many-tools /tools/128', offering(129), offering(128)],
    [
      'the same, unlike on an own server',
      'error too-many-tools /tools/128',
      offering(129),
      sentTo('http://localhost/v1/chat/completions', offering(129)),
    ],
    [
      'max_tokens',
      'error unsupported-on-model /max_tokens',
      asking({ max_tokens: 9 }),
      asking({ max_completion_tokens: 9 }),
    ],
    ['a temperature while reasoning', 'error unsupported-on-model /temperature', reasoning('low'), reasoning('none')],
    [
      'an effort on GPT-4o',
      'error unsupported-on-model /reasoning_effort',
      asking({ model: 'gpt-4o', reasoning_effort: 'low' }),
      asking({ model: 'gpt-4o' }),
    ],
    [
      'a choice with no tools',
      'error conflicting-state /tool_choice',
      asking({ tool_choice: 'auto', tools: null }),
      asking({ tools: null }),
    ],
    [
      'stream options alone',
      'error conflicting-state /stream_options',
      asking({ stream_options: {} }),
      asking({ stream_options: {}, stream: true }),
    ],
    ['JSON that nobody asks for', 'error conflicting-state /response_format', json('Hi'), json('Answer in JSON.')],
    [
      'a tiny output',
      'error setting-value /max_output_tokens',
      responses.request([hi], { max_output_tokens: 15 }),
      responses.request([hi], { max_output_tokens: 16 }),
    ],
    [
      'a forced tool while DeepSeek thinks',
      'error conflicting-state /tool_choice',
      deepseek('enabled'),
      deepseek('disabled'),
    ],
  ]);
});

describe('Gemini', () => {
  const asking = (fields: Fields, model?: string) => gemini.request([gemini.user({ text: 'Hi' })], fields, model);
  const thinking = (thinkingConfig: Fields) => asking({ generationConfig: { thinkingConfig } });
  const json = { ...gemini.tools('a'), generationConfig: { responseMimeType: 'application/json' } };
  const offering = (count: number) => asking(gemini.tools(...many(count, (i) => `t${i}`)));
  testRefusals([
    ['513 tools', 'error too-many-tools /tools/0/functionDeclarations/512', offering(513), offering(512)],
    [
      'a budget and a level',
      'error conflicting-state /generationConfig',
      thinking({ thinkingBudget: 0, thinkingLevel: 'low' }),
      thinking({ thinkingBudget: 0 }),
    ],
    [
      'tools beside JSON',
      'error conflicting-state /generationConfig',
      asking(json),
      asking(json, 'gemini-3-flash-preview'),
    ],
  ]);
});
