import { expect, test } from 'vitest';
import { check } from '../../src/api/check';
import { simulate } from '../../src/api/simulate';
import { gemini, jsonLines, responses } from '../support/traffic';

const capabilities = [{ id: 'research', tools: [{ native: 'web_search' }] }];
const gating = ({ runs }) =>
  runs.flatMap(({ findings }) =>
    findings.filter(({ rule }) => rule.startsWith('gated')).map((it) => `${it.rule} ${it.subject}`),
  );
const checked = (entry, scenario = { capabilities }) =>
  check({ name: 'log', content: jsonLines([entry]) }, { scenario });

test.each([
  ['web_search', responses.request('Hi', { tools: [{ type: 'web_search' }] })],
  ['web_search_preview', responses.request('Hi', { tools: [{ type: 'web_search_preview' }] })],
  ['googleSearch', gemini.request([gemini.user({ text: 'Hi' })], { tools: [{ googleSearch: {} }] })],
])('%s before its capability loads is exposed', async (name, entry) => {
  expect(gating(await checked(entry))).toEqual([`gated-tool-exposed ${name}`]);
});

test('it is missing after the load, unless the provider has none or a search reveals it', async () => {
  const loaded = responses.request([
    { role: 'user', content: 'Hi' },
    { type: 'function_call', call_id: 'c', name: 'load_capability', arguments: '{"id":"research"}' },
    { type: 'function_call_output', call_id: 'c', output: 'Loaded.' },
  ]);
  expect(gating(await checked(loaded))).toEqual(['gated-tool-missing web_search']);
  for (const other of [{ reveal: 'search' }, { tools: [{ native: 'web_search', definitions: { openai: null } }] }])
    expect(gating(await checked(loaded, { capabilities: [{ ...capabilities[0], ...other }] }))).toEqual([]);
});

test('what simulate sends for it passes on every provider', async () => {
  const targets = ['openai:gpt-5.6', 'anthropic:claude-opus-5-5', 'google:gemini-3-pro', 'moonshot:kimi-k3'];
  const steps = [{ user: 'Hi' }, { load: 'research' }, { say: 'Done.' }];
  expect(gating(await simulate({ targets, capabilities, steps }))).toEqual([]);
});
