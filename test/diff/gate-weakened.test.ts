import { join } from 'node:path';
import { expect, test } from 'vitest';
import { diff } from '../../src/api/diff';
import { folderWith } from '../support/cli';
import { shop } from './shop';

const TARGETS = ['openai:gpt-5.6', 'anthropic:claude-opus-4-8'];

function guarded() {
  return {
    ...shop(TARGETS),
    expect: [
      { tool: 'issue_refund', never_in: ['tools', 'search_result'], available: { step: 4 } },
      { targets: ['openai:*'], search: 'server' },
    ],
    allow: [{ rule: 'script-mismatch', cause: 'tool-error', targets: ['openai:*'], reason: 'Known.' }],
  };
}

async function compare(edit, before = guarded()) {
  const after = structuredClone(before);
  const isDeleted = edit(after) === 'deleted';
  const folder = folderWith({
    'a/other.scenario.json': { targets: [TARGETS[0]], steps: [{ user: 'Hi' }] },
    'b/other.scenario.json': { targets: [TARGETS[0]], steps: [{ user: 'Hi' }] },
    'a/s.scenario.json': before,
    ...(isDeleted ? {} : { 'b/s.scenario.json': after }),
  });
  const report = await diff(join(folder, 'a'), join(folder, 'b'));
  const weakened = report.introduced.filter(({ rule }) => rule === 'gate-weakened').map(({ cause }) => cause);
  return { ...report, weakened };
}

test.each([
  ['a gated tool that becomes plain', (s) => s.tools.push(s.capabilities[0].tools.pop()), ['tool-ungated']],
  ['a dropped target', (s) => s.targets.pop(), ['target-removed']],
  ['a deleted scenario', () => 'deleted', ['target-removed', 'target-removed']],
  ['a dropped expectation', (s) => s.expect.pop(), ['expectation-removed']],
  ['one channel fewer', (s) => s.expect[0].never_in.pop(), ['expectation-removed']],
  ['a dropped step', (s) => delete s.expect[0].available.step, ['expectation-removed']],
  ['an expectation on fewer targets', (s) => (s.expect[0].targets = ['openai:*']), ['expectation-removed']],
  ['a new allow', (s) => s.allow.push({ rule: 'snapshot-changed', reason: 'No.' }), ['allow-added']],
  ['an allow for every cause', (s) => delete s.allow[0].cause, ['allow-added']],
  ['an allow for every target', (s) => delete s.allow[0].targets, ['allow-added']],
  ['a new mask', (s) => (s.snapshot = { mask: ['.*'] }), ['allow-added']],
])('%s weakens the gate', async (_, edit, causes) => {
  expect(await compare(edit)).toMatchObject({ ok: false, weakened: causes });
});

test.each([
  ['another reason', (s) => (s.allow[0].reason = 'Still known.')],
  ['a narrower allow', (s) => (s.allow[0].targets = [TARGETS[0]])],
  ['a wider expectation', (s) => Object.assign(s.expect[0], { tool: 'issue_*' })],
  ['a split expectation', (s) => s.expect.push({ tool: 'issue_refund', never_in: [s.expect[0].never_in.pop()] })],
  [
    'a step that is put in before an expected one',
    (s) => {
      s.steps.splice(1, 0, { call: 'get_order' });
      s.expect[0].available.step++;
    },
  ],
  [
    'a tool that is removed with its expectation',
    (s) => {
      s.capabilities[0].tools = [];
      s.steps.splice(4, 1);
      s.expect.shift();
    },
  ],
])('%s does not', async (_, edit) => {
  expect((await compare(edit)).weakened).toEqual([]);
});

test('a scenario with no targets is compared too', async () => {
  const forRun = { capabilities: [{ id: 'refunds', tools: ['refund_*'] }] };
  expect((await compare((s) => (s.capabilities[0].tools = ['refund_all']), forRun)).weakened).toEqual(['tool-ungated']);
  expect((await compare(() => 'deleted', forRun)).weakened).toEqual(['target-removed']);
});

test.each([
  ['allowed', (s) => s.allow.push({ rule: 'expectation-failed', reason: 'Later.' })],
  ['no longer expected', (s) => s.expect.pop()],
  ['on a target that is gone', (s) => s.targets.pop()],
])('a finding that is %s is not resolved', async (_, edit) => {
  const failing = guarded();
  failing.expect.push({ targets: ['anthropic:*'], search: 'none' });
  const { resolved, introduced } = await compare((s) => {
    edit(s);
    if (s.targets.length === 1) s.expect.pop();
  }, failing);
  expect([resolved, introduced.map(({ rule }) => rule)]).toEqual([[], ['gate-weakened']]);
});

test('a lower price weakens a budget in dollars, and resolves nothing', async () => {
  const priced = (input: number) => ({ '*': { input, cache_read: input / 10 } });
  const before = { ...guarded(), expect: [{ max_usd_per_1000: 0.01 }], prices: priced(2) };
  expect(await compare((s) => (s.prices = priced(0)), before)).toMatchObject({
    weakened: ['expectation-removed'],
    resolved: [],
  });
  expect((await compare((s) => (s.prices = priced(3)), before)).weakened).toEqual([]);
});

test.each([
  ['no command', (s) => delete s.command, ['target-removed']],
  ['no repeat', (s) => delete s.repeat, ['expectation-removed']],
  ['no load', (s) => s.steps.splice(1, 1), ['expectation-removed']],
  ['no load in a script', (s) => s.scripts[0].steps.shift(), ['expectation-removed']],
  ['a reveal by search', (s) => (s.capabilities[0].reveal = 'search'), ['expectation-removed']],
  ['a tool that is exempt from the glob', (s) => (s.tools = ['refund_order']), ['tool-ungated']],
  [
    'a gated tool as the loader of both agents',
    (s) => (s.loader = { name: 'refund_order' }),
    ['tool-ungated', 'tool-ungated'],
  ],
  ['another command', (s) => s.command.push('--fast'), []],
  ['fewer starts, but two', (s) => (s.repeat = 2), []],
  ['a renamed loader', (s) => (s.loader = { name: 'enable' }), []],
  ['a renamed capability', (s) => (s.capabilities[0].id = s.steps[1].load = 'payouts'), []],
])("an agent's scenario with %s", async (_, edit, causes) => {
  const gate = () => ({
    capabilities: [{ id: 'refunds', tools: ['refund_*'] }],
    steps: [{ user: 'Hi' }, { load: 'refunds' }, { say: 'Done.' }],
  });
  const scripts = [{ ...gate(), name: 'helper', match: { system: 'Help' }, steps: gate().steps.slice(1) }];
  const before = { command: ['node', 'agent.js'], repeat: 3, ...gate(), scripts };
  expect((await compare(edit, before)).weakened).toEqual(causes);
});

test.each([guarded(), { capabilities: [{ id: 'refunds', tools: ['refund_*'] }] }])(
  'a deleted scenario is named',
  async (before) => {
    const { introduced } = await compare(() => 'deleted', before);
    expect(introduced.at(-1).message).toContain('s.scenario.json');
  },
);
