import fc from 'fast-check';
import { expect, test } from 'vitest';
import { toolLayouts } from '../../src/cost/tool-layouts';
import { type CostReport, cost, formatReport, simulate } from '../../src/index';
import { checkScript } from '../../src/scenario/script';
import { loadScenario } from '../../src/sources/load-scenario';
import { randomScenario } from '../support/random-scenario';
import { mixed, tool } from '../support/scenarios';
import { LONG_TEXT, SCHEMA } from '../support/traffic';

const CLAUDE = 'anthropic:claude-opus-4-8';
const GPT = 'openai:gpt-5.6';

function withTools(count: number, rest: object = {}) {
  const description = 'Looks up one kind of record in the warehouse, and returns its fields. '.repeat(6);
  return {
    targets: [CLAUDE, GPT],
    instructions: LONG_TEXT,
    tools: Array.from({ length: count }, (_, i) => ({ name: `tool_${i}`, description, parameters: SCHEMA })),
    steps: [{ user: 'Hello.' }, { call: 'tool_0' }, { call: 'tool_0' }, { say: 'Done.' }],
    ...rest,
  };
}

const advised = ({ layouts }: CostReport) =>
  layouts.filter(({ recommended }) => recommended).map(({ target, layout }) => `${target} ${layout}`);
const problemsOf = ({ layouts }: CostReport) =>
  layouts.flatMap(({ target, layout, problems }) => problems.map(({ kind }) => `${target} ${layout} ${kind}`)).sort();
const stepsOf = (file, name: string) =>
  toolLayouts(loadScenario(file))
    .find(({ layout }) => layout === name)
    ?.scenario?.steps.map(({ label }) => label);

test('as-written is the bill of simulate, and the cheapest layout comes first', async () => {
  const scenario = withTools(100);
  const report = await cost(scenario);
  for (const { target, bill, requests } of (await simulate(scenario)).runs) {
    const written = report.layouts.find((it) => it.target === target && it.layout === 'as-written');
    expect(written).toMatchObject({ bill, requests: requests.length });
  }
  const dollars = report.layouts.map(({ bill }) => bill.usd as number);
  expect(dollars).toEqual(dollars.toSorted((a, b) => a - b));
  expect(advised(report).sort()).toEqual([`${CLAUDE} searchable`, `${GPT} searchable`]);
  expect(formatReport(report)).toContain('Use searchable. Set "defer_loading": true on 100 tools');
});

test('searchable costs what the same scenario does when it is written by hand', async () => {
  const eager = withTools(20);
  const [first, ...rest] = eager.steps;
  const byHand = {
    ...eager,
    tools: eager.tools.map((it) => ({ ...it, defer_loading: true })),
    steps: [first, { search: 'tool_0', finds: ['tool_0'] }, ...rest],
  };
  const bills = async (scenario, name: string) =>
    (await cost(scenario)).layouts.filter(({ layout }) => layout === name).map(({ bill }) => bill);
  expect(await bills(eager, 'searchable')).toEqual(await bills(byHand, 'as-written'));
  expect(await bills(byHand, 'eager')).toEqual(await bills(eager, 'as-written'));
});

test('a search that costs more than it hides is not advised', async () => {
  expect(advised(await cost(withTools(1), { targets: [CLAUDE] }))).toEqual([`${CLAUDE} as-written`]);
});

test('eager drops the searches and keeps the gates', () => {
  expect(stepsOf(mixed(), 'eager')).toEqual(['user', 'call get_weather', 'load refunds', 'call issue_refund', 'say']);
});

test('a tool is searched for before its first call, and again after a compaction', () => {
  const call = { call: 'tool_0' };
  const steps = [{ user: 'Hi.' }, call, call, { compact: 'So far.' }, call];
  const labels = ['user', 'search', 'call tool_0', 'call tool_0', 'compact', 'search', 'call tool_0'];
  expect(stepsOf(withTools(2, { steps }), 'searchable')).toEqual(labels);
});

test('a layout that is refused is not also said to be maybe refused', async () => {
  const tools = [{ name: 'docs.search', parameters: { type: 'object' } }];
  const report = await cost({ targets: [GPT], tools, steps: [{ user: 'Hello.' }, { say: 'Hi.' }] });
  expect(problemsOf(report)).toContain(`${GPT} as-written may-be-refused`);
  expect(formatReport(report)).toMatch(/as-written .*\d {2}refused$/m);
});

test('a refused layout is marked, and a dearer one is advised', async () => {
  const tools = Array.from({ length: 150 }, (_, i) => ({ name: `tool_${i}`, description: 'Do.', parameters: SCHEMA }));
  const prices = { 'gpt-5': { input: 1, cache_read: 1 } };
  const instructions = LONG_TEXT.repeat(8);
  const report = await cost(withTools(0, { targets: ['openai-chat:gpt-5'], tools, prices, instructions }));
  expect(report.layouts.map(({ layout }) => layout)).toEqual(['as-written', 'eager', 'searchable']);
  expect(problemsOf(report)).toEqual(['openai-chat:gpt-5 as-written refused', 'openai-chat:gpt-5 eager refused']);
  expect(advised(report)).toEqual(['openai-chat:gpt-5 searchable']);
  expect(report.ok).toBe(true);
});

test('a layout that leaks is never advised, though it is cheapest and the leak is allowed', async () => {
  const report = await cost(
    withTools(100, {
      targets: [{ name: 'naive', model: GPT, tool_search: 'server', placement: { gated: 'deferred' } }],
      capabilities: [{ id: 'refunds', tools: [tool('issue_refund')] }],
      allow: [{ rule: 'gated-tool-exposed', reason: 'Known.' }],
    }),
  );
  expect(problemsOf(report)).toContain('naive searchable leaks');
  expect(advised(report)).toEqual([]);
});

test('a layout that the settings rule out is named, and the others are priced', async () => {
  const capabilities = [{ id: 'refunds', tools: [tool('issue_refund')] }];
  const targets = [{ model: CLAUDE, profile: { lazy_advertisement: false, tool_availability_delta: 'by_reference' } }];
  const report = await cost(withTools(5, { targets, capabilities, tool_search: 'bm25' }));
  expect(report.layouts.map(({ layout }) => layout)).toEqual(['as-written', 'eager']);
  expect(report.notes).toEqual([expect.stringContaining('has no searchable layout: "bm25" runs on the server')]);
});

test('a model with no price comes last and gets no advice, until the scenario prices it', async () => {
  const targets = [{ model: 'own-model', format: 'chat', base_url: 'http://localhost/v1' }, GPT];
  const report = await cost(withTools(100, { targets }));
  expect(report.layouts.map(({ bill }) => bill.usd === null)).toEqual([false, false, false, true, true, true]);
  expect(advised(report)).toEqual([`${GPT} searchable`]);
  expect(formatReport(report)).toContain('Add it under "prices"');
  const prices = { 'own-model': { input: 1, cache_read: 0.1 } };
  expect(advised(await cost(withTools(100, { targets, prices })))).toHaveLength(2);
});

test('the advice says when a warm cache reverses it', async () => {
  const steps = [{ user: 'Hi.' }, { call: 'tool_0' }, { say: 'Done.' }];
  const tools = withTools(25).tools;
  const report = await cost(
    withTools(0, { targets: ['openai-chat:gpt-5'], instructions: 'Help. '.repeat(300), tools, steps }),
  );
  expect(formatReport(report)).toMatch(/Keep it as written\.\n.*; only cold, searchable costs \d+% less/);
});

test('every layout of a random scenario can be played, and none leaks or is refused anew', async () => {
  const property = fc.asyncProperty(randomScenario(), async (file) => {
    for (const { scenario } of toolLayouts(loadScenario(file))) if (scenario) checkScript(scenario, 'scenario');
    const { layouts, notes } = await cost(file);
    expect(notes).toEqual([]);
    for (const { target, problems } of layouts) {
      const written = layouts.find((it) => it.target === target && it.layout === 'as-written');
      expect(problems.filter(({ cause }) => !written?.problems.some((it) => it.cause === cause))).toEqual([]);
    }
  });
  await fc.assert(property, { numRuns: 25 });
});

test('a small cold saving is not advised against a larger warm loss, and a break is pointed out', async () => {
  const report = await cost('fixtures/shop/support.scenario.json');
  const chat = report.layouts.filter(({ target }) => target.startsWith('openai-chat'));
  expect(chat[0].layout).toBe('searchable');
  expect(chat.find(({ recommended }) => recommended)?.layout).toBe('as-written');
  expect(formatReport(report)).toMatch(/less than as written; warm, as-written costs \d+% less/);
  expect(formatReport(report)).toMatch(/findings cost \$[\d.]+ on openai-chat/);
});

test.each([
  [CLAUDE, 'cache_control'],
  [GPT, 'prompt_cache_breakpoint'],
  ['openai:gpt-5', undefined],
])('on %s, the report says which marker warm needs: %s', async (target, marker) => {
  const text = formatReport(await cost(withTools(30, { targets: [target] })));
  expect(/warm needs a (\w+)/.exec(text)?.[1]).toBe(marker);
});
