// The tables of docs/resolver.md, as the checks read them back from the wire.
import { expect, test } from 'vitest';
import { simulate } from '../../src/index';
import { lastBody, mixed, REFUNDS, requestsOf, tool } from '../support/scenarios';

const user = { user: 'Hi.' };
const SCENARIOS = {
  mixed: {},
  client: { tool_search: 'client' },
  gated: { tools: [], steps: [user, { load: 'refunds' }] },
  searchable: { capabilities: [], steps: mixed().steps?.slice(0, 3) },
  'empty capability': { capabilities: [{ id: 'style' }], steps: mixed().steps?.slice(0, 3) },
};
const lazy = (model: string) => ({ model, profile: { lazy_advertisement: true } });
const OPUS = 'anthropic:claude-opus-4-8';
const FOUND = 'tools_deferred@1 search_result@';

// biome-ignore format: a table
test.each([
  // scenario, target, search mode, then "first declared, first callable" as channel@step for each tool, then breaks
  ['mixed', 'openai:gpt-5.6', 'server', ['additional_tools@4 additional_tools@4', `${FOUND}3`], []],
  ['mixed', 'openai:gpt-5', 'local', ['additional_tools@4 additional_tools@4', 'additional_tools@2 additional_tools@2'], []],
  ['mixed', 'openai-compatible:gpt-5.6', 'client', [`${FOUND}4`, `${FOUND}2`], []],
  ['mixed', 'openai-chat:gpt-5', 'local', ['tools@4 tools@4', 'tools@2 tools@2'], [2, 4]],
  ['mixed', 'moonshot:kimi-k3', 'local', ['message_tools@4 message_tools@4', 'message_tools@2 message_tools@2'], []],
  ['mixed', OPUS, 'client', ['tools_deferred@1 tool_addition@4', `${FOUND}2`], []],
  ['mixed', lazy(OPUS), 'server', ['tools_deferred@4 tool_addition@4', `${FOUND}3`], []],
  ['mixed', 'anthropic:claude-opus-5-5', 'server', ['tool_addition@4 tool_addition@4', `${FOUND}3`], []],
  ['mixed', 'anthropic:claude-sonnet-4-6', 'client', [`${FOUND}4`, `${FOUND}2`], []],
  ['mixed', lazy('anthropic:claude-sonnet-4-6'), 'server', ['tools_deferred@4 search_result@4', `${FOUND}3`], []],
  ['mixed', 'anthropic:claude-sonnet-4-0', 'local', ['tools@4 tools@4', 'tools@2 tools@2'], [2, 4]],
  ['mixed', 'google:gemini-4-argon', 'local', ['tools@4 tools@4', 'tools@2 tools@2'], [2, 4]],
  ['mixed', 'bedrock:us.anthropic.claude-opus-4-8', 'local', ['tools@4 tools@4', 'tools@2 tools@2'], [2, 4]],
  ['client', 'openai:gpt-5.6', 'client', ['additional_tools@4 additional_tools@4', `${FOUND}2`], []],
  ['client', 'openai-chat:gpt-5', 'local', ['tools@4 tools@4', 'tools@2 tools@2'], [2, 4]],
  ['gated', 'openai-compatible:gpt-5.6', 'none', ['tools@2 tools@2'], [2]],
  ['gated', lazy(OPUS), 'none', ['tools_deferred@1 tool_addition@2'], []],
  ['gated', 'anthropic:claude-sonnet-4-6', 'none', [`${FOUND}2`], []],
  ['searchable', OPUS, 'server', [`${FOUND}3`], []],
  ['empty capability', OPUS, 'server', [`${FOUND}3`], []],
])('%s on %j searches with %s', async (name, target, search, tools, breaks) => {
  const [run] = (await simulate(mixed({ ...SCENARIOS[name], targets: [target] }))).runs;
  expect({
    search: run.search,
    tools: run.tools.map((it) => [it.declared, it.available].map((at) => `${at?.channel}@${at?.step}`).join(' ')),
    breaks: run.requests.filter(({ prefix }) => prefix === 'breaks').map(({ step }) => step),
  }).toEqual({ search, tools, breaks });
});

test.each([
  ['openai-compatible:gpt-5.6', ['tool_search', 'load_capability', 'get_order', 'get_weather', 'issue_refund']],
  [OPUS, ['load_capability', 'get_order', 'get_weather', 'issue_refund', 'search_tools']],
  [lazy(OPUS), ['load_capability', 'get_order', 'get_weather', 'tool_search_tool_bm25', 'issue_refund']],
])('the order of tools on %j', (target, names) => {
  expect(lastBody(mixed({ targets: [target] })).tools.map((it) => it.name ?? it.type)).toEqual(names);
});

test('tools and instructions are the same in every request on OpenAI', () => {
  const heads = requestsOf(mixed()).map(({ text }) => text.slice(0, text.indexOf('"input":')));
  expect(heads).toEqual(Array(4).fill(heads[0]));
});

test('a load reveals its tools by name, after all results, and only once', () => {
  const { input } = lastBody(
    mixed({
      capabilities: [{ ...REFUNDS, tools: [tool('b_tool'), tool('a_tool')] }],
      steps: [user, { parallel: [{ load: 'refunds' }, { call: 'get_order' }] }, { load: 'refunds' }],
    }),
  );
  const [call, output] = ['function_call', 'function_call_output'];
  expect(input.slice(1).map(({ type }) => type)).toEqual([
    call,
    call,
    output,
    output,
    'additional_tools',
    call,
    output,
  ]);
  expect(input[5].tools.map(({ name }) => name)).toEqual(['a_tool', 'b_tool']);
});

test('the built-in tools can be renamed', () => {
  const names = { loader: { name: 'use_skill', argument: 'skill' }, search_tool: { name: 'find', argument: 'words' } };
  const { input, instructions } = lastBody(mixed(names), 'openai:gpt-5');
  expect(instructions).toBe('Help.\n\nCapabilities that use_skill can load:\n- refunds');
  expect([input[1], input[6]]).toMatchObject([
    { name: 'find', arguments: '{"words":["weather"]}' },
    { name: 'use_skill', arguments: '{"skill":"refunds"}' },
  ]);
});
