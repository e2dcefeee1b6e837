import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { check, simulate } from '../../src/index';
import { folderWith } from '../support/cli';
import { findingsOf, mixed, REFUNDS } from '../support/scenarios';

const OPUS = 'anthropic:claude-opus-4-8';
const CHAT = 'openai-chat:gpt-5';

describe('expect', () => {
  const tool = 'issue_refund';
  const REVEAL = '#3 /input/7/tools/0';

  test.each([
    [{ search: 'server' }, undefined],
    [{ search: 'client' }, 'search'],
    [{ targets: ['OpenAI:*', 'azure:*'], search: 'client' }, 'search'],
    [{ tool, never_in: ['tools', 'tools_deferred'] }, undefined],
    [{ tool: 'issue_*', never_in: ['additional_tools'] }, `never_in ${REVEAL}`],
    [{ tool, declared: { step: 'unlock', channel: 'additional_tools' }, available: { step: 4 } }, undefined],
    [{ tool, declared: { step: 1 } }, `declared ${REVEAL}`],
    [{ tool, declared: null }, `declared ${REVEAL}`],
    [{ tool, available: { channel: 'tools' } }, `available ${REVEAL}`],
    [{ tool, available: { step: 6 } }, `available ${REVEAL}`],
  ])('%j fails with %s', async (expectation, failure) => {
    const report = await simulate(mixed({ expect: [expectation] }));
    expect(findingsOf(report)).toEqual(failure ? [`error expectation-failed ${failure}`] : []);
    expect(report.ok).toBe(!failure);
  });

  test('a step means the same on targets that number their requests differently', async () => {
    const expectation = { tool: 'get_weather', available: { step: 'find' } };
    const report = await simulate(mixed({ targets: ['openai:gpt-5.6', OPUS], expect: [expectation] }));
    expect(report.runs.map(({ tools }) => tools[0]?.available?.request)).toEqual([3, 4]);
    expect(findingsOf(report)).toEqual([]);
  });

  test('a tool that never arrives fails', async () => {
    const steps = [{ user: 'Hi.' }, { call: 'get_order' }];
    const report = await simulate(mixed({ steps, expect: [{ tool, available: {} }] }));
    expect(findingsOf(report)).toEqual(['error expectation-failed available']);
  });
});

describe('allow', () => {
  const allowing = (narrowing: object, targets = [CHAT]) =>
    mixed({ targets, allow: [{ rule: 'prefix-break', reason: 'Known.', ...narrowing }] });
  const outcome = (report) => findingsOf(report).map((it) => it.split(' ', 2).join(' '));
  const [ALLOWED, BREAK, STALE] = ['info prefix-break', 'error prefix-break', 'error stale-allow'];

  test.each([
    [{}, [ALLOWED, ALLOWED]],
    [{ cause: 'tool-added', targets: ['openai-*'] }, [ALLOWED, ALLOWED]],
    [{ step: 'unlock' }, [BREAK, ALLOWED]],
    [{ step: 2 }, [ALLOWED, BREAK]],
    [{ step: 3 }, [BREAK, BREAK, STALE]],
    [{ cause: 'tool-removed' }, [BREAK, BREAK, STALE]],
    [{ rule: 'cache-unused', cause: 'no-marker' }, [BREAK, BREAK, STALE]],
    [{ targets: ['google:*'] }, [BREAK, BREAK, STALE]],
    [{ source: 'other.json' }, [BREAK, BREAK]],
  ])('%j gives %j', async (narrowing, findings) => {
    expect(outcome(await simulate(allowing(narrowing)))).toEqual(findings);
  });

  test('an allowed finding keeps its reason, and passes', async () => {
    const { ok, runs } = await simulate(allowing({}));
    expect([ok, runs[0]?.findings[0]?.allowed]).toEqual([true, 'Known.']);
  });

  test('one match on any target is enough, and leaving that target out makes nothing stale', async () => {
    const scenario = allowing({}, ['openai:gpt-5.6', CHAT]);
    expect(outcome(await simulate(scenario))).toEqual([ALLOWED, ALLOWED]);
    expect(outcome(await simulate(scenario, { targets: ['openai:gpt-5.6'] }))).toEqual([]);
  });

  test.each([
    ['bedrock:us.anthropic.claude-opus-4-8', true, [ALLOWED]],
    ['bedrock:us.anthropic.claude-opus-4-8', false, []],
    [OPUS, false, [STALE]],
  ])('one for bytes-changed on %s, with bytes: %s', async (target, bytes, findings) => {
    const steps = [{ user: 'Hi.' }, { call: 'get_order' }];
    expect(outcome(await simulate({ ...allowing({ cause: 'bytes-changed' }, [target]), steps }, { bytes }))).toEqual(
      findings,
    );
  });

  test("a source that names the scenario covers the scenario's emitted file too", async () => {
    const folder = folderWith({ 'shop.scenario.json': allowing({ source: 'shop.*' }) });
    const [scenario, emit] = [join(folder, 'shop.scenario.json'), join(folder, 'out.jsonl')];
    expect(outcome(await simulate(scenario, { emit }))).toEqual([ALLOWED, ALLOWED]);
    expect(outcome(await check(emit, { scenario }))).toEqual([ALLOWED, ALLOWED]);
  });
});

describe('gated-tool-named', () => {
  const returning = (result: unknown) => ({ steps: [{ user: 'Hi.' }, { call: 'get_order', result }] });

  test.each([
    [{ instructions: 'Never use issue_refund.' }, '#1 /instructions'],
    [{ capabilities: [{ ...REFUNDS, description: 'Has issue_refund.' }] }, '#1 /instructions'],
    [returning('Try issue_refund.'), '#2 /input/2'],
    [returning({ next: 'Try:\nissue_refund' }), '#2 /input/2'],
    [returning('reissue_refund or issue_refunds'), undefined],
    [{ capabilities: [{ ...REFUNDS, instructions: 'Use issue_refund.' }] }, undefined],
  ])('%j is a mention at %s', async (change, place) => {
    const findings = findingsOf(await simulate(mixed(change)));
    expect(findings).toEqual(place ? [`warning gated-tool-named mentioned ${place}`] : []);
  });
});

test('an allow in a base is not stale while one scenario needs it, and alone the others cannot tell', async () => {
  const allow = [{ rule: 'prefix-break', cause: 'tool-added', reason: 'No channel.' }];
  const folder = folderWith({
    'base.json': { targets: [CHAT], capabilities: [REFUNDS], allow },
    'a.scenario.json': { extends: './base.json', steps: [{ user: 'Hi' }, { say: 'Hello.' }, { user: 'Bye' }] },
    'more/b.scenario.json': { extends: '../base.json', steps: [{ user: 'Hi' }, { load: 'refunds' }] },
  });
  expect(findingsOf(await simulate(folder))).toEqual(['info prefix-break tool-added #2 /tools/1']);
  expect(findingsOf(await simulate(join(folder, 'a.scenario.json')))).toEqual(['warning stale-allow']);
});
