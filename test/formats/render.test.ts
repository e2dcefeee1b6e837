import { expect, test } from 'vitest';
import { lastBody, mixed, requestsOf, SCHEMA } from '../support/scenarios';

const loading = (rest: object = {}) => mixed({ tools: [], steps: [{ user: 'Hi.' }, { load: 'refunds' }], ...rest });
const thinking = mixed({
  tools: [],
  capabilities: [],
  steps: [{ user: 'A' }, { say: 'B', thinking: 'T' }, { user: 'C' }],
});

const SYSTEM = 'Help.\n\nCapabilities that load_capability can load:\n- refunds';
const REFUND = { name: 'issue_refund', description: 'Does it.' };
const LOADER = {
  name: 'load_capability',
  description: 'Load a capability from the catalogue, to get its instructions and tools.',
};
const LOADER_SCHEMA = { ...SCHEMA, required: ['id'], additionalProperties: false };
const text = (value: string) => [{ type: 'text', text: value }];

test('Azure reveals with an additional_tools item, and calls the tool in its own namespace', () => {
  const steps = [{ user: 'Hi.' }, { load: 'refunds' }, { call: 'issue_refund' }];
  expect(lastBody(loading({ steps }), 'azure:gpt-5.6')).toEqual({
    model: 'gpt-5.6',
    store: false,
    tools: [{ type: 'function', ...LOADER, parameters: LOADER_SCHEMA, strict: false }],
    instructions: SYSTEM,
    input: [
      { role: 'user', content: 'Hi.' },
      { type: 'function_call', call_id: 'call_2_1', name: 'load_capability', arguments: '{"id":"refunds"}' },
      { type: 'function_call_output', call_id: 'call_2_1', output: 'Be fair.' },
      {
        type: 'additional_tools',
        role: 'developer',
        tools: [{ type: 'function', ...REFUND, parameters: SCHEMA, strict: false }],
      },
      { type: 'function_call', call_id: 'call_3_1', name: 'issue_refund', namespace: 'issue_refund', arguments: '{}' },
      { type: 'function_call_output', call_id: 'call_3_1', output: 'OK' },
    ],
  });
});

test('Kimi K3 reveals with a system message that has tools and no content key', () => {
  const call = {
    id: 'call_2_1',
    type: 'function',
    function: { name: 'load_capability', arguments: '{"id":"refunds"}' },
  };
  expect(lastBody(loading(), 'moonshot:kimi-k3')).toEqual({
    model: 'kimi-k3',
    tools: [{ type: 'function', function: { ...LOADER, parameters: LOADER_SCHEMA } }],
    messages: [
      { role: 'system', content: SYSTEM },
      { role: 'user', content: 'Hi.' },
      { role: 'assistant', content: null, tool_calls: [call] },
      { role: 'tool', tool_call_id: 'call_2_1', content: 'Be fair.' },
      { role: 'system', tools: [{ type: 'function', function: { ...REFUND, parameters: SCHEMA } }] },
    ],
  });
});

test('Opus 5.5 reveals with a tool_addition that holds the definition', () => {
  const definition = { ...REFUND, input_schema: SCHEMA };
  expect(lastBody(loading(), 'anthropic:claude-opus-5-5')).toEqual({
    model: 'claude-opus-5-5',
    max_tokens: 4096,
    cache_control: { type: 'ephemeral' },
    tools: [{ ...LOADER, input_schema: LOADER_SCHEMA }],
    system: text(SYSTEM),
    messages: [
      { role: 'user', content: text('Hi.') },
      {
        role: 'assistant',
        content: [{ type: 'tool_use', id: 'toolu_2_1', name: 'load_capability', input: { id: 'refunds' } }],
      },
      { role: 'user', content: [{ type: 'tool_result', tool_use_id: 'toolu_2_1', content: text('Be fair.') }] },
      { role: 'system', content: [{ type: 'tool_addition', tool: { type: 'tool_definition', definition } }] },
    ],
  });
});

const searching = { capabilities: [], steps: mixed().steps?.slice(0, 3) };
const noNativeSearch = { model: 'anthropic:claude-opus-5-5', profile: { native_tool_search: false } };

test.each([
  ['anthropic:claude-opus-5-5', 'inline-tools-2026-09-15', {}],
  ['anthropic:claude-opus-4-8', 'mid-conversation-tool-changes-2026-07-01', {}],
  ['anthropic:claude-sonnet-4-6', undefined, {}],
  ['anthropic:claude-opus-5-5', undefined, searching],
  [noNativeSearch, 'inline-tools-2026-09-15', searching],
  ['anthropic:claude-fable-5-2', 'thinking-binding-controls-2026-08-01', thinking],
])('%j sends the beta %s in every request', (target, beta, rest) => {
  const requests = requestsOf(mixed({ ...rest, targets: [target] }));
  expect(new Set(requests.map(({ headers }) => headers?.['anthropic-beta']))).toEqual(new Set([beta]));
});

// biome-ignore format: a table
test.each([
  ['openai:gpt-5.6', 'https://api.openai.com/v1/responses'],
  ['azure:gpt-5.6', 'https://example.openai.azure.com/openai/v1/responses'],
  ['openai-chat:gpt-5', 'https://api.openai.com/v1/chat/completions'],
  ['moonshot:kimi-k3', 'https://api.moonshot.ai/v1/chat/completions'],
  ['anthropic:claude-opus-4-8', 'https://api.anthropic.com/v1/messages'],
  ['google:gemini-4-argon', 'https://generativelanguage.googleapis.com/v1beta/models/gemini-4-argon:generateContent'],
  ['google:models/gemini-4-argon', 'https://generativelanguage.googleapis.com/v1beta/models/gemini-4-argon:generateContent'],
  ['bedrock:amazon.nova-pro-v1:0', 'https://bedrock-runtime.us-east-1.amazonaws.com/model/amazon.nova-pro-v1%3A0/converse'],
])('%s goes to its own URL', (target, url) => expect(requestsOf(loading(), target)[0]?.url).toBe(url));

test("Anthropic's regex search takes a pattern", () => {
  const { tools, messages } = lastBody(mixed({ ...searching, tool_search: 'regex' }), 'anthropic:claude-opus-4-8');
  expect(tools.at(-1)).toEqual({ type: 'tool_search_tool_regex_20251119', name: 'tool_search_tool_regex' });
  expect(messages[1].content[0]).toEqual({
    type: 'server_tool_use',
    id: 'srvtoolu_2_1',
    name: 'tool_search_tool_regex',
    input: { pattern: 'weather' },
  });
});

test('Converse marks the system text and only the newest message', () => {
  const { system, messages } = lastBody(thinking, 'bedrock:us.anthropic.claude-sonnet-4-6');
  const marker = { cachePoint: { type: 'default' } };
  expect([system, messages[0].content, messages[2].content]).toEqual([
    [{ text: 'Help.' }, marker],
    [{ text: 'A' }],
    [{ text: 'C' }, marker],
  ]);
});

test.each([
  ['openai:gpt-5.6', ['reasoning.encrypted_content'], 'reasoning'],
  ['openai:o3', ['reasoning.encrypted_content'], 'reasoning'],
  ['openai:gpt-4o', undefined, 'message'],
])('%s replays thinking only if it reasons', (target, include, type) => {
  const body = lastBody(thinking, target);
  expect([body.include, body.input[1].type]).toEqual([include, type]);
});

test.each([
  ['openai-chat:gpt-5.6', 'none'],
  ['openai-chat:gpt-5.4', undefined],
])('%s sends the effort %s beside tools', (target, effort) => {
  expect(lastBody(loading(), target).reasoning_effort).toBe(effort);
});
