import { join } from 'node:path';
import { expect, test } from 'vitest';
import { diff, diffTargets } from '../../src/api/diff';
import { simulate } from '../../src/api/simulate';
import { formatReport } from '../../src/report';
import { folderWith } from '../support/cli';
import { chat, jsonLines, system, turns, user } from '../support/traffic';
import { shop } from './shop';

const TARGETS = ['openai:gpt-5.6', 'anthropic:claude-opus-4-8', 'google:gemini-3-pro'];

test('a finding about fewer tools is not introduced, and one about more is', async () => {
  const log = (...names: string[]) => ({
    name: 'log',
    content: jsonLines([chat.request([user('Hi')], { tools: names.map((name) => chat.tool(name)) })]),
  });
  const scenario = { capabilities: [{ id: 'c', tools: ['pay_1', 'pay_2'] }] };
  const subjects = async (before, after) => {
    const { introduced, resolved } = await diff(before, after, { scenario });
    return [introduced, resolved].map((findings) => findings.map(({ subject }) => subject));
  };
  expect(await subjects(log('pay_1', 'pay_2'), log('pay_2'))).toEqual([[], []]);
  expect(await subjects(log('pay_1'), log('pay_1', 'pay_2'))).toEqual([['pay_1, pay_2'], []]);
  expect(await subjects(log('pay_1'), log('pay_2'))).toEqual([['pay_2'], ['pay_1']]);
});

function versions(edit, before = shop(TARGETS)) {
  const after = structuredClone(before);
  edit(after);
  const folder = folderWith({ 'a.json': before, 'b.json': after });
  return [join(folder, 'a.json'), join(folder, 'b.json')] as const;
}

test('scenarios given as objects compare as their files do', async () => {
  const before = { ...shop(TARGETS), expect: [{ max_prompt_tokens: 9000 }] };
  const after = { ...before, instructions: 'You sell boats.', expect: [] };
  const { changes, introduced } = await diff(before, after);
  expect(changes.map(({ kind, target }) => [kind, target])).toEqual(TARGETS.map((it) => ['system-changed', it]));
  expect(introduced.map(({ rule }) => rule)).toEqual(['gate-weakened']);
  const [file] = versions(() => {}, before);
  expect((await diff(file, before)).ok).toBe(true);
});

test('a change that several targets share is listed once', async () => {
  const report = await diff(...versions((s) => (s.tools[0].description = 'Finds an order.')));
  expect(report.changes).toHaveLength(3);
  for (const format of ['text', 'markdown', 'html'] as const)
    expect(formatReport(report, format).match(/all 3 targets|get_order changed/g)).toEqual([
      'all 3 targets',
      'get_order changed',
    ]);
});

test('--bodies gives each hunk once, and --redact none', async () => {
  const edit = (s) => (s.steps[0].user = 'My order came late.');
  const report = await diff(...versions(edit, shop()), { bodies: true });
  const [{ lines, ...requests }, ...others] = report.compared[0].bodies;
  expect([requests, others]).toEqual([{ before: 1, after: 1 }, []]);
  expect(lines.filter((line) => !line.startsWith(' '))).toEqual([
    expect.stringMatching(/^@@ -(\d+),7 \+\1,7 @@$/),
    expect.stringMatching(/^-.*came soaked/),
    expect.stringMatching(/^\+.*came late/),
  ]);
  expect(formatReport(report)).toContain(lines.join('\n'));
  expect(formatReport(report, 'json', { redact: true })).not.toContain('came late');
});

test('an edit that several targets share is one annotation', async () => {
  const report = await diff(...versions((s) => (s.instructions = 'You sell boats.')));
  expect(formatReport(report, 'github').match(/^::.*/gm)).toEqual([
    expect.stringMatching(/title=system-changed::.*gpt-5\.6.*Also: anthropic:\S+ #1, google:\S+ #1\./),
  ]);
});

test('--bodies shows only the edited line of a long text, and its neighbours', async () => {
  const text = Array.from({ length: 50 }, (_, index) => `Rule ${index} is in C:\\notes.`).join('\n');
  const edit = (s) => (s.instructions = text.replace('Rule 20', 'Law 20'));
  const report = await diff(...versions(edit, { ...shop(), instructions: text }), { bodies: true });
  const [{ lines }] = report.compared[0].bodies;
  expect(lines).toHaveLength(9);
  expect(lines.filter((line) => /^[-+]/.test(line))).toEqual([
    String.raw`-    ↳ Rule 20 is in C:\\notes.\n`,
    String.raw`+    ↳ Law 20 is in C:\\notes.\n`,
  ]);
});

test('two targets of an emitted file compare as those of its scenario', async () => {
  const folder = folderWith({ 's.json': shop(TARGETS) });
  const [scenario, emit] = [join(folder, 's.json'), join(folder, 'log.jsonl')];
  await simulate(scenario, { emit });
  const messages = async (input) =>
    (await diffTargets(input, TARGETS[0], TARGETS[1])).changes.map(({ message }) => message);
  expect(await messages(emit)).toEqual(await messages(scenario));
  await expect(diffTargets(emit, TARGETS[0], 'openai:gpt-5.5')).rejects.toThrow('Did you mean "openai:gpt-5.6"?');
});

test('a break that costs more than twice as much is introduced, and the reports show the bill', async () => {
  const withText = (words: number) => ({
    ...shop(['openai-chat:gpt-5']),
    instructions: 'Be kind to all. '.repeat(words),
  });
  const grown = (words: number) => diff(...versions((s) => Object.assign(s, withText(words)), withText(2000)));
  expect((await grown(2500)).introduced).toEqual([]);
  const report = await grown(6000);
  expect(report.introduced.map(({ rule }) => rule)).toContain('prefix-break');
  const [{ before, after }] = report.compared;
  expect(after.bill.input).toBeGreaterThan(2 * before.bill.input);
  for (const format of ['text', 'markdown', 'html'] as const)
    expect(formatReport(report, format)).toMatch(/1,000 conversations \(predicted\).*% cached, \\?\$[\d.]+ → \\?\$/s);
});

/** Two requests of a conversation. A broken one changes its system text. */
const talk = (topic: string, isBroken: boolean) =>
  [1, 3].map((length) => {
    const messages = turns(`Tell me all about ${topic}.`, `Gladly: ${topic} are great.`, 'Bye').slice(0, length);
    return chat.request([system(`You sell things to people who ask. Turn ${isBroken ? length : 0}.`), ...messages], {
      tools: [chat.tool('f')],
    });
  });

test('a longer log with the same fault introduces nothing', async () => {
  const log = (...topics: string[]) => ({ name: 'log', content: jsonLines(topics.flatMap((it) => talk(it, true))) });
  const { introduced } = await diff(log('bikes'), log('bikes', 'boats'));
  expect(introduced).toEqual([]);
});

test('files of one request each are judged together, as check does, unless they are to stay apart', async () => {
  const dump = (folder: string, isBroken: boolean) =>
    talk('bikes', isBroken).map(({ body }, i) => [`${folder}/${i}.json`, body]);
  const folder = folderWith(Object.fromEntries([...dump('a', false), ...dump('b', true)]));
  const { introduced } = await diff(join(folder, 'a'), join(folder, 'b'));
  expect(introduced.map(({ cause }) => cause)).toEqual(['system-changed']);
  expect((await diff(join(folder, 'a'), join(folder, 'b'), { separately: true })).introduced).toEqual([]);
});
