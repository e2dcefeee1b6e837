import { expect, test } from 'vitest';
import { check } from '../../src/api/check';
import { simulate } from '../../src/api/simulate';
import { intendedModel } from '../../src/providers/misspelt-model';
import { listedModels } from '../../src/providers/prices';
import { stage } from '../run/support';
import { chat, jsonLines, turns } from '../support/traffic';

const unmatched = ({ runs }) =>
  runs.flatMap(({ findings }) =>
    findings.filter(({ rule }) => rule === 'unmatched-name').map((it) => `${it.cause} ${it.subject}`),
  );

function log(name: string, tools: string[]) {
  const request = (length) =>
    chat.request(turns('Hi', 'Hello', 'Bye').slice(0, length), { tools: tools.map((it) => chat.tool(it)) });
  return { name, content: jsonLines([request(1), request(3)]) };
}

const gating = (name: string, more = {}) => ({ scenario: { capabilities: [{ id: 'c', tools: [name] }], ...more } });

test.each([
  ['issue_refunds', 'issue_refund'],
  ['issue_refnud', 'issue_refund'],
  ['issueRefund', 'issue_refund'],
  ['issue_refund', 'mcp__shop__issue_refund'],
  ['refnd_*', 'refund_order'],
])('the gated name %s is a near miss of %s', async (gated, sent) => {
  expect(unmatched(await check(log('a', [sent]), gating(gated)))).toEqual([`tool ${gated}`]);
});

test.each([
  ['set_price', 'get_price'],
  ['lock_card', 'block_card'],
  ['report_2', 'report_1'],
  ['refund', 'get_refund'],
  ['search_admin_*', 'search_orders'],
])('%s is simply absent beside %s', async (gated, sent) => {
  expect(unmatched(await check(log('a', [sent]), gating(gated)))).toEqual([]);
});

test('a near name that the scenario lists, or a gated one that another recording has, is no miss', async () => {
  const near = log('a', ['get_order']);
  expect(unmatched(await check(near, gating('get_orders', { tools: ['get_order'] })))).toEqual([]);
  expect(unmatched(await check([near, log('b', ['get_orders'])], gating('get_orders')))).toEqual([]);
});

test('an expectation must have a tool and a target to be about', async () => {
  const expectations = [
    { tool: 'get_ordr', never_in: ['tools'] },
    { targets: ['anthropic:*'], search: 'server' },
    { targets: ['google:*'], search: 'local' },
  ];
  const scenario = { targets: ['google:gemini-3-pro'], expect: expectations };
  expect(unmatched(await check(log('a', ['get_order']), { scenario }))).toEqual([
    'tool get_ordr',
    'target anthropic:*',
  ]);
});

test('a misspelt provider or model in a scenario', async () => {
  const settings = { antropic: { top_k: 1 }, open_ai: { seed: 1 }, gemini: { labels: {} }, metadata: { a: 'b' } };
  const report = await simulate({ targets: [{ model: 'openai:gtp-5.6', settings }], steps: [{ user: 'Hi' }] });
  expect(unmatched(report)).toEqual(['model gtp-5.6', 'provider antropic', 'provider open_ai', 'provider gemini']);
});

test.each([
  ['gtp-9.1', 'gpt-9.1'],
  ['gpt5.6', 'gpt-5.6'],
  ['claude-sonet-4-6', 'claude-sonnet-4-6'],
  ['us.anthropic.cluade-opus-4-8-v1:0', 'us.anthropic.claude-opus-4-8-v1:0'],
  ['google/gemni-3-pro-preview', 'google/gemini-3-pro-preview'],
  ...['gpt-9.1', 'claude-opus-9', 'gpt-7-nebula', 'llava-13b', 'mpt-7b', 'opt-125m', 'my-deployment'].map((it) => [
    it,
    undefined,
  ]),
])('the model %s is meant as %s', (written, meant) => {
  expect(intendedModel(written)).toBe(meant);
});

test('no later version of a listed model is a near miss', () => {
  expect(listedModels().filter((name) => intendedModel(name.replace(/\d/, '9')))).toEqual([]);
});

const PRICE = { input: 50, cache_read: 5 };

test.each([
  [{ capabilities: [{ id: 'c' }] }, ['capability c']],
  [
    {
      capabilities: [
        { id: 'c', tools: [] },
        { id: 'd', instructions: 'Be fair.' },
      ],
    },
    [],
  ],
  [{ prices: { 'anthropic:claude-opus-4.8': PRICE } }, ['price anthropic:claude-opus-4.8']],
  [{ prices: { 'cluade-opus-4-8': PRICE } }, ['price cluade-opus-4-8']],
  [{ prices: { 'claude-opus-4-7': PRICE, 'gpt-5': PRICE } }, []],
  [{ prices: { 'claude-opus-4.8': PRICE, 'claude-opus-4-8': PRICE } }, []],
  [{ instructions: './system.md' }, ['file instructions']],
  [{ capabilities: [{ id: 'c', instructions: 'refunds.md' }] }, ['file instructions']],
  [{ instructions: 'Follow ./AGENTS.md' }, []],
  [{ targets: [{ model: 'openai:gpt-5.6', settings: { model: 'gpt-4o' } }] }, ['model gpt-5.6']],
  [{ targets: [{ model: 'openai:gpt-5.6', settings: { openai: { model: 'gpt-4o' } } }] }, ['model gpt-5.6']],
  [{ targets: [{ model: 'openai:gpt-5.6', settings: { azure: { model: 'mine' } } }] }, []],
])('%j warns of %j', async (rest, warnings) => {
  const steps = [{ user: 'Hi' }, { say: 'Hello.' }, { user: 'Bye' }];
  const report = await simulate({ targets: ['anthropic:claude-opus-4-8'], steps, ...rest });
  expect([report.ok, unmatched(report)]).toEqual([true, warnings]);
});

test('run names an expectation for a listed target that the agent did not use, and passes', async () => {
  const { turn, report } = stage(
    {
      targets: ['openai:gpt-5.6', 'anthropic:claude-opus-4-8'],
      expect: [
        { targets: ['anthropic:*'], max_prompt_tokens: 1 },
        { targets: ['openai:*'], search: 'none' },
      ],
      steps: [{ user: 'Hi' }, { call: 'get_order' }, { say: 'Found.' }],
    },
    undefined,
    { failOn: 'warning' },
  );
  await turn('Hi');
  await turn();
  expect([(await report()).ok, unmatched(await report())]).toEqual([true, ['target anthropic:*']]);
});
