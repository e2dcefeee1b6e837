import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { diff, diffTargets } from '../../src/api/diff';
import { folderWith, wirecheck } from '../support/cli';
import { schema, shop, tool } from './shop';

async function afterEdit(edit: (scenario: ReturnType<typeof shop>) => unknown, targets?: unknown[], options = {}) {
  const edited = shop(targets);
  edit(edited);
  const folder = folderWith({ 'a.json': shop(targets), 'b.json': edited });
  return diff(join(folder, 'a.json'), join(folder, 'b.json'), options);
}

const places = ({ changes }) => changes.map(({ kind, request, pointer }) => `${kind} ${request} ${pointer}`.trim());

describe('two scenarios', () => {
  test('a scenario equals itself on every format', async () => {
    const targets = [
      'openai:gpt-5.6',
      'moonshot:kimi-k3',
      'anthropic:claude-opus-5-5',
      'google:gemini-3-pro',
      'bedrock:claude-sonnet-4-6',
    ];
    expect(await afterEdit(() => {}, targets, { bytes: true })).toMatchObject({
      ok: true,
      changes: [],
      introduced: [],
      resolved: [],
    });
  });

  test.each([
    ['an added tool', (s) => s.tools.push(tool('get_bill')), ['tool-added 1 /tools/5']],
    ['a removed tool', (s) => s.tools.splice(1, 1), ['tool-removed 1 /tools/3']],
    ['reordered tools', (s) => s.tools.unshift(...s.tools.splice(1, 1)), ['tools-reordered 1 /tools/2']],
    [
      'a reordered schema',
      (s) => Object.assign(s.tools[0], { parameters: schema('note', 'id') }),
      ['key-order 1 /tools/2'],
    ],
    [
      'an edited deferred tool',
      (s) => Object.assign(s.tools[2], { description: 'Rain?' }),
      ['tool-changed 1 /tools/4'],
    ],
    [
      'an edited gated tool',
      (s) => Object.assign(s.capabilities[0].tools[0], { strict: true, description: 'Pay.' }),
      ['tool-changed 3 /input/7/tools/0'],
    ],
    [
      'new instructions',
      (s) => Object.assign(s, { instructions: 'You are the sales agent of a bike shop.' }),
      ['system-changed 1 /instructions'],
    ],
    [
      'an edited result',
      (s) => Object.assign(s.steps[2], { result: 'Sun until Friday in the whole region.' }),
      ['message-changed 2 /input/4'],
    ],
    [
      'a setting',
      (s) => s.targets.splice(0, 1, { model: 'openai:gpt-5.6', settings: { temperature: 0 } }),
      ['setting 1 /temperature'],
    ],
    [
      'an earlier load',
      (s) => s.steps.splice(1, 0, ...s.steps.splice(3, 1)),
      expect.arrayContaining([expect.stringMatching(/^first-appearance/)]),
    ],
    [
      'an inserted step',
      (s) => s.steps.splice(1, 0, { call: 'get_order', result: 'Late.' }),
      ['request-count null /input', 'message-added 3 /input/1', 'message-added 3 /input/2'],
    ],
  ])('%s is reported once, where it first shows', async (_, edit, expected) => {
    const report = await afterEdit(edit);
    expect(places(report)).toEqual(expected);
    expect(report.ok).toBe(false);
  });

  test('an edit comes with a word-level diff', async () => {
    const { changes } = await afterEdit((s) =>
      Object.assign(s.tools[0], { description: 'Does get_order for a client.' }),
    );
    expect(changes[0]).toMatchObject({
      message: 'The tool get_order changed in description.',
      words: [
        { change: 'same', text: 'Does get_order for a ' },
        { change: 'removed', text: 'customer' },
        { change: 'added', text: 'client' },
        { change: 'same', text: '.' },
      ],
    });
  });

  test('betas and cache markers are changes', async () => {
    const claude = (extra) => ({ name: 'claude', model: 'anthropic:claude-opus-4-8', ...extra });
    const edit = (s) =>
      s.targets.splice(
        0,
        1,
        claude({ profile: { tool_availability_delta: null }, settings: { cache_control: { ttl: '1h' } } }),
      );
    const { changes } = await afterEdit(edit, [claude({})]);
    expect(changes.slice(0, 2)).toMatchObject([
      { kind: 'betas', before: 'mid-conversation-tool-changes-2026-07-01', after: 'none' },
      { kind: 'cache-markers', before: 'the end of history', after: 'the end of history (1h)' },
    ]);
  });

  test('added and removed targets are named, with their findings', async () => {
    const report = await afterEdit(
      (s) => s.targets.splice(1, 1, 'google:gemini-3-pro'),
      ['openai:gpt-5.6', 'openai:gpt-5'],
    );
    expect(report.changes.map(({ kind, target }) => [kind, target])).toEqual([
      ['run-added', 'google:gemini-3-pro'],
      ['run-removed', 'openai:gpt-5'],
    ]);
    expect(report.introduced.map(({ cause, request }) => [cause, request])).toEqual([
      ['tool-added', 2],
      ['tool-added', 4],
      ['target-removed', null],
    ]);
  });

  test('--fail-on fails only on introduced findings', async () => {
    const targets = ['google:gemini-3-pro'];
    const reworded = await afterEdit((s) => Object.assign(s, { instructions: 'Be brief.' }), targets, {
      failOn: 'error',
    });
    expect([reworded.ok, reworded.changes.length, reworded.introduced]).toEqual([true, 1, []]);
    const broken = await afterEdit((s) => s.steps.splice(6, 0, { update: { instructions: 'Be brief.' } }), targets, {
      failOn: 'error',
    });
    expect([broken.ok, broken.introduced.map(({ cause }) => cause), broken.resolved]).toEqual([
      false,
      ['system-changed'],
      [],
    ]);
  });

  test('folders are paired by path', async () => {
    const edited = { ...shop(), instructions: 'Be brief.' };
    const folder = folderWith({
      'a/x.scenario.json': shop(),
      'a/old.scenario.json': shop(),
      'b/x.scenario.json': edited,
      'b/notes.txt': 'hi',
    });
    const { changes } = await diff(join(folder, 'a'), join(folder, 'b'));
    expect(changes.map(({ kind, source }) => [kind, source.slice(folder.length)])).toEqual([
      ['system-changed', '/b/x.scenario.json'],
      ['run-removed', '/a/old.scenario.json'],
    ]);
  });
});

describe('two targets', () => {
  const noDelta = { name: 'no-delta', model: 'openai:gpt-5.6', profile: { tool_availability_delta: null } };

  test('a reveal channel moves search to the server and saves a round trip', async () => {
    const report = await diffTargets(shop([noDelta]), 'no-delta', 'openai:gpt-5.6');
    expect(report.changes.map(({ message }) => message)).toEqual([
      'Search goes from client to server.',
      '5 requests instead of 6: 1 round trip saved.',
      'issue_refund: from tools_deferred (step 1) + search_result (step 4) to additional_tools (step 4).',
    ]);
    expect(report.resolved.map(({ rule }) => rule)).toEqual(['gated-tool-named']);
  });

  test('across formats, equal texts, calls and definitions are no change', async () => {
    const report = await diffTargets(shop(), 'openai:gpt-5.6', 'anthropic:claude-opus-5-5');
    expect(report.changes.map(({ kind }) => kind)).toEqual(['model', 'first-appearance']);
  });

  test('any other use of the arguments is a usage error', () => {
    const { status, stderr } = wirecheck(['diff', 'a.json'], { cwd: folderWith({ 'a.json': shop() }) });
    expect([status, stderr]).toEqual([2, expect.stringContaining('three forms')]);
  });
});
