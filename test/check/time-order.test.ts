import { readdirSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { check } from '../../src/api/check';
import { cost } from '../../src/api/cost';
import { folderWith, wirecheck } from '../support/cli';
import {
  BROKEN_FINDINGS,
  BROKEN_LINKS,
  brokenConversation,
  chat,
  checkEntries,
  findingsOf,
  jsonLines,
  linksOf,
  system,
  turns,
} from '../support/traffic';

const START = Date.UTC(2027, 0, 2, 10);
const timed = brokenConversation().map((it, index) => ({ time: START + index * 20_000, ...it }));

test('a log with the newest entry first is judged in time order, and keeps its numbers', async () => {
  const report = await checkEntries(timed.toReversed());
  expect(linksOf(report)).toEqual(['1 breaks 2', '2 extends 3', '3 first']);
  expect(findingsOf(report)).toEqual(['1 error prefix-break system-changed /messages/0/content']);
});

describe('a log too long to sort in memory', () => {
  const usage = { prompt_tokens: 50, prompt_tokens_details: { cached_tokens: 0 } };
  const day = Array.from({ length: 1200 }, (_, index) => {
    const words = [`I am user ${index >> 1} of this shop.`, 'Hello.', 'Bye.'].slice(0, index % 2 ? 3 : 1);
    const prompt = index === 701 ? 'You sell bikes. Be kind.' : 'You sell bikes. Be brief.';
    return { time: START + index * 10_000, ...chat.request([system(prompt), ...turns(...words)]), response: { usage } };
  });

  test('gives the same verdicts and bill when it is reversed', async () => {
    const [sorted, reversed] = [await checkEntries(day), await checkEntries(day.toReversed())];
    expect(findingsOf(sorted)).toEqual(['702 error prefix-break system-changed /messages/0/content']);
    expect(findingsOf(reversed)).toEqual(['499 error prefix-break system-changed /messages/0/content']);
    expect(reversed.runs[0].bill).toEqual({ ...sorted.runs[0].bill, basis: 'reported' });
  });

  test.each([
    ['newest first', day.toReversed()],
    ['one worker after the other', [0, 1].flatMap((worker) => day.filter((_, index) => index % 2 === worker))],
  ])('gives the same report through a pipe, %s, and leaves no file', (_, entries) => {
    // Larger than what a pipe's copy keeps in memory.
    const input = jsonLines(entries.map((it) => ({ ...it, trace: 'x'.repeat(5000) })));
    const [cwd, TMPDIR] = [folderWith({ '(stdin)': input }), folderWith()];
    const [piped, named] = ['-', '(stdin)'].map((it) =>
      wirecheck(['check', it, '--format', 'json'], { cwd, input, env: { TMPDIR } }),
    );
    expect([piped.status, piped.stdout, readdirSync(TMPDIR)]).toEqual([1, named.stdout, []]);
    expect(findingsOf(JSON.parse(piped.stdout))).toEqual([expect.stringContaining('system-changed')]);
  });

  test('needs no disk on a pipe if it is in order, and otherwise shows no finding without one', () => {
    const padded = day.map((it) => ({ ...it, trace: 'x'.repeat(5000) }));
    const env = { TMPDIR: join(folderWith(), 'absent') };
    const [sorted, reversed] = [padded, padded.toReversed()].map((it) =>
      wirecheck(['check', '-'], { input: jsonLines(it), env }),
    );
    expect(sorted).toMatchObject({ status: 1, stdout: expect.stringContaining('system-changed') });
    expect(reversed).toMatchObject({ status: 2, stdout: '', stderr: expect.stringContaining('out of time order') });
  });
});

describe('several files', () => {
  const hourly = () => folderWith({ 'b.jsonl': jsonLines(timed.slice(0, 2)), 'a.jsonl': jsonLines(timed.slice(2)) });

  test('with times are one stream, whatever they are called', async () => {
    const folder = hourly();
    const { runs } = await check(folder);
    expect(runs[0].findings.filter(({ severity }) => severity === 'error')).toMatchObject([
      { rule: 'prefix-break', request: 1, against: 2, against_source: join(folder, 'b.jsonl') },
    ]);
    expect(runs.map(({ stream }) => stream)).toEqual([join(folder, 'b.jsonl'), join(folder, 'b.jsonl')]);
  });

  test('are each read once, however many names and links lead to one', async () => {
    const folder = hourly();
    const once = [await check(folder), await cost(folder)];
    symlinkSync('a.jsonl', join(folder, 'current.log'));
    expect([await check(folder), await cost(folder)]).toEqual(once);
    const overlapping = [folder, join(folder, 'b.jsonl'), `${folder}/./b.jsonl`];
    expect([await check(overlapping), await cost(overlapping)]).toEqual(once);
  });

  test('stay apart if asked to', async () => {
    expect(findingsOf(await check(hourly(), { separately: true }))).toEqual([]);
  });

  test('of workers that take turns are merged', async () => {
    const folder = folderWith({ 'w1.jsonl': jsonLines([timed[0], timed[2]]), 'w2.jsonl': jsonLines([timed[1]]) });
    expect(linksOf(await check(folder))).toEqual(['1 first', '2 breaks 1', '1 extends 1']);
  });

  test('of one request each are joined in the order of their numbers', async () => {
    const files = brokenConversation().map((entry, index) => [`request_${index + 9}.json`, entry]);
    const { runs } = await check(folderWith(Object.fromEntries(files)));
    expect(runs.map(({ requests }) => requests[0].prefix)).toEqual(['extends', 'breaks', 'first']);
  });

  test('without times stay apart', async () => {
    const log = jsonLines(brokenConversation());
    const report = await check(folderWith({ 'a.jsonl': log, 'b.jsonl': log }));
    expect(linksOf(report)).toEqual([...BROKEN_LINKS, ...BROKEN_LINKS]);
    expect(findingsOf(report)).toEqual([...BROKEN_FINDINGS, ...BROKEN_FINDINGS]);
  });
});
