import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { simulate } from '../../src/index';
import { ROOT } from '../support/cli';
import { findingsOf } from '../support/scenarios';

const FIXTURES = join(ROOT, 'fixtures');
const FAILING = 'cache-break.scenario.json';
const DESIGNS = 'reveal-channel.scenario.json';
const passing = readdirSync(FIXTURES).filter(
  (name) => name.endsWith('.scenario.json') && name !== FAILING && name !== DESIGNS,
);

test.each(passing)('%s passes with no warning', async (name) => {
  expect((await simulate(join(FIXTURES, name), { failOn: 'warning' })).ok).toBe(true);
});

test('the failing fixture fails at its load, on Chat Completions only', async () => {
  const { runs } = await simulate(join(FIXTURES, FAILING));
  expect(runs.map(findingsOf)).toEqual([[], ['error prefix-break tool-added #3 /tools/2']]);
  expect(runs[1]?.findings.find(({ rule }) => rule === 'prefix-break')).toMatchObject({
    step_label: 'load refunds',
    location: { file: join(FIXTURES, FAILING), line: 31, column: 5 },
  });
});

test('the mixed corpus searches on the server wherever no gated tool can be found', async () => {
  const { runs } = await simulate(join(FIXTURES, 'mixed-corpus.scenario.json'));
  expect(runs.map(({ target, search, tools }) => [target, search, tools[0]?.available?.channel])).toEqual([
    ['openai:gpt-5.6', 'server', 'additional_tools'],
    ['no-delta', 'client', 'search_result'],
    ['anthropic:claude-opus-4-8', 'client', 'tool_addition'],
    ['anthropic:claude-opus-5-5', 'server', 'tool_addition'],
    ['moonshot:kimi-k3', 'local', 'message_tools'],
    ['google:gemini-3-flash-preview', 'local', 'tools'],
  ]);
});

test('of three designs on one model, only the reveal channel neither leaks nor breaks', async () => {
  const { runs } = await simulate(join(FIXTURES, DESIGNS));
  expect(runs.map(findingsOf)).toEqual([
    [],
    ['error gated-tool-exposed searchable #1 /tools/3'],
    ['error prefix-break tool-added #2 /tools/3'],
  ]);
});
