import { expect, test } from 'vitest';
import { RULES } from '../../src/check/rules';
import { PROVIDERS } from '../../src/providers';
import { EXAMPLE_TARGETS } from '../../src/resolver/describe-target';
import { RULE_IDS } from '../../src/scenario/rule-ids';
import { wirecheck } from '../support/cli';

/** The words of each line, once the command is known to have passed and to fit 100 columns. */
function rowsOf(...args: string[]) {
  const { status, stdout, stderr } = wirecheck(args);
  const lines = stdout.split('\n');
  expect([status, stderr, lines.filter((line) => line.length > 100)]).toEqual([0, '', []]);
  return lines.map((line) => line.trim().split(/\s+/));
}

test('targets lists a model of every provider', () => {
  const rows = rowsOf('targets');
  expect(rows).toContainEqual(['anthropic:claude-opus-4-8', 'anthropic', 'by_reference', 'native', 'markers']);
  expect(rows).toContainEqual(['mistral:mistral-large-latest', 'chat', 'none', 'local', 'prompt_cache_key']);
  const listed = rows.slice(1, EXAMPLE_TARGETS.length + 1).map(([target]) => target?.split(':')[0]);
  expect(new Set(listed)).toEqual(new Set(PROVIDERS));
});

test('targets describes one model, with its source', () => {
  expect(JSON.parse(wirecheck(['targets', 'Moonshot:kimi-k3', '--format=json']).stdout)).toEqual({
    target: 'moonshot:kimi-k3',
    format: 'chat',
    base_url: 'https://api.moonshot.ai/v1',
    cache: { needs: [], minimum_tokens: 256, lifetime_seconds: null },
    profile: { tool_availability_delta: 'with_definitions', native_tool_search: false, lazy_advertisement: false },
    source: '@ai-sdk/moonshotai 3.0.98: K3 and later take a message with tools',
    unknown_model: false,
  });
});

test.each([
  ['anthropic:claude-opus-4-8', false],
  ['anthropic:claude-opsu-4-8', true],
])('targets %s says that the model is unknown: %s', (target, unknown) => {
  expect(rowsOf('targets', target).flat().join(' ').includes('no known family')).toBe(unknown);
});

test('explain lists every rule', () => {
  expect(rowsOf('explain').map(([first]) => first)).toEqual(expect.arrayContaining([...RULE_IDS]));
});

test.each(RULE_IDS)('explain %s covers each of its causes', (rule) => {
  const firstWords = rowsOf('explain', rule).map(([first]) => first);
  expect(firstWords).toEqual(expect.arrayContaining([`${rule}:`, ...Object.keys(RULES[rule].causes ?? {})]));
});

test('explain takes a cause, in any letter case', () => {
  expect(rowsOf('explain', 'Tool-Added')).toEqual(rowsOf('explain', 'prefix-break'));
});

test.each([
  [['explain', 'prefix-brake'], 'No rule "prefix-brake". Did you mean "prefix-break"?'],
  [['targets', 'opena:gpt-5'], 'Unknown provider "opena". Did you mean "openai"?'],
])('%j is refused', (args, message) => {
  expect(wirecheck(args)).toEqual({ status: 2, stdout: '', stderr: `wirecheck: ${message}\n` });
});
