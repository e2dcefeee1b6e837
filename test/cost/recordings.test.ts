import { expect, test } from 'vitest';
import { type CostReport, check, cost, formatReport } from '../../src/index';
import {
  anthropic,
  chat,
  jsonLines,
  LONG_TEXT,
  MARKER,
  responses,
  system,
  text,
  turns,
  user,
} from '../support/traffic';

const MINUTE = 60_000;
const START = Date.UTC(2026, 5, 1);
/** Words of a conversation's own, or its first message would be a document that they all share. */
const detailOf = (conversation: number) =>
  `${`gear${String.fromCharCode(97 + (conversation % 26))} `.repeat(6).trim()}. `.repeat(200);

interface Traffic {
  conversations?: number;
  requests?: number;
  /** Minutes between conversations, and between the requests of one. */
  apart?: number;
  pause?: number;
  marked?: boolean;
  systemOf?(conversation: number): unknown[];
}

/** Conversations with Claude, which are by default marked as they should be. */
function traffic({ conversations = 8, requests = 3, apart = 1, pause = 0.1, marked = true, systemOf }: Traffic = {}) {
  return Array.from({ length: conversations * requests }, (_, index) => {
    const [conversation, turn] = [Math.floor(index / requests), index % requests];
    const words = Array.from(
      { length: 2 * turn + 1 },
      (_, i) => `Order ${conversation}, part ${i}. ${detailOf(conversation)}`,
    );
    const marker = marked ? MARKER : {};
    const more = { system: systemOf?.(conversation) ?? [text(LONG_TEXT, marker)], ...marker };
    const time = new Date(START + (conversation * apart + turn * pause) * MINUTE).toISOString();
    return { ...anthropic.request(turns(...words), more), time };
  });
}

const recording = (entries: unknown[]) => ({ name: 'log.jsonl', content: jsonLines(entries) });
const costOf = (entries: unknown[], options = {}) => cost(recording(entries), options);
const billOf = async (entries: unknown[]) => (await check(recording(entries))).runs[0].bill;
const named = ({ layouts }: CostReport, name: string, lifetime?: number) =>
  layouts.find(({ layout, lifetime_seconds }) => layout === name && lifetime_seconds === lifetime);
const advised = ({ layouts }: CostReport) => layouts.find(({ recommended }) => recommended);
const markersOf = (layout) =>
  layout.markers.map(({ place, pointer, lifetime_seconds }) =>
    [place, pointer, lifetime_seconds].filter(Boolean).join(' '),
  );

/** Adds the usage that `report` makes of the predicted tokens. */
async function withUsage(entries: object[], report: (tokens) => object) {
  const [{ requests }] = (await check(recording(entries))).runs;
  return entries.map((entry, i) => ({ ...entry, response: { usage: report(requests[i].tokens) } }));
}

test('well-marked traffic has the bill of check, and is left as it is', async () => {
  const report = await costOf(traffic());
  const written = named(report, 'as-written');
  expect(written).toMatchObject({ bill: await billOf(traffic()), requests: 24, recommended: true });
  expect(named(report, 'best-markers', 300)?.bill.usd).toBe(written?.bill.usd);
  expect(named(report, 'no-cache')?.bill).toMatchObject({ input: written?.bill.input, read: 0, written: 0 });
});

test('the advised markers cost what check finds once they are sent', async () => {
  const chosen = advised(await costOf(traffic({ marked: false })));
  expect(markersOf(chosen)).toEqual(['shared-start /system/0 300', 'newest-message 300']);
  expect(chosen?.bill.usd).toBe((await billOf(traffic()))?.usd);
});

test('rare conversations keep their shared start for an hour, and their history for five minutes', async () => {
  const chosen = advised(await costOf(traffic({ apart: 20 })));
  expect(markersOf(chosen)).toEqual(['shared-start /system/0 3600', 'newest-message 300']);
  const systemOf = () => [text(LONG_TEXT, { cache_control: { type: 'ephemeral', ttl: '1h' } })];
  const sent = await billOf(traffic({ apart: 20, systemOf }));
  expect((chosen?.bill.usd as number) / (sent?.usd as number)).toBeCloseTo(1, 2);
});

test('long pauses get the long lifetime', async () => {
  const report = await costOf(traffic({ requests: 6, apart: 120, pause: 10 }));
  expect(advised(report)).toMatchObject({ layout: 'best-markers', lifetime_seconds: 3600 });
  expect(markersOf(advised(report)).at(-1)).toBe('newest-message 3600');
});

const FOR_AN_HOUR = { cache_control: { type: 'ephemeral', ttl: '1h' } };
const keptForAnHour = (entries) =>
  entries.map((it) => ({ ...it, body: { ...it.body, system: [text(LONG_TEXT, FOR_AN_HOUR)], ...FOR_AN_HOUR } }));

test.each([
  ['no markers', { marked: false }, (it) => it],
  ['no markers, in conversations far apart', { marked: false, apart: 20 }, (it) => it],
  ['long pauses', { apart: 120, pause: 10 }, keptForAnHour],
  ['no markers and long pauses', { marked: false, apart: 120, pause: 10 }, keptForAnHour],
])('with %s, findings-fixed pays for the writes of the mended requests', async (_, shape, mend) => {
  const fixed = named(await costOf(traffic(shape)), 'findings-fixed');
  const sent = await billOf(mend(traffic({ ...shape, marked: true })));
  expect(fixed.bill.usd / sent.usd).toBeCloseTo(1, 2);
  expect(fixed.bill.written / sent.written).toBeCloseTo(1, 2);
  expect(fixed.at_best).toBeUndefined();
});

test('single questions are marked only as far as they share a start', async () => {
  const systemOf = (conversation: number) => [text(LONG_TEXT), text(`Customer ${conversation}.`)];
  const chosen = advised(await costOf(traffic({ requests: 1, systemOf })));
  expect(markersOf(chosen)).toEqual(['shared-start /system/0 300']);
});

test('a document that every first message opens with is part of the shared start', async () => {
  const entries = [1, 2, 3, 4].map((i) => anthropic.request([user([text(LONG_TEXT), text(`Question ${i}?`)])]));
  expect(markersOf(advised(await costOf(entries)))).toEqual(['shared-start /messages/0/content/0 300']);
});

test('writes that nothing reads are not worth making', async () => {
  const entries = traffic({ requests: 1, apart: 300 });
  const report = await costOf(entries);
  expect(advised(report)).toMatchObject({ layout: 'no-cache', change: 'Remove every cache_control.' });
  expect(named(report, 'as-written')?.bill).toEqual(await billOf(entries));
});

test('findings-fixed saves what check calls avoidable', async () => {
  const entries = traffic({ systemOf: (i) => [text(`It is 2026-06-01T10:0${i}:00Z. ${LONG_TEXT}`, MARKER)] });
  const { usd, avoidable_usd } = (await billOf(entries)) as { usd: number; avoidable_usd: number };
  const chosen = advised(await costOf(entries));
  expect(chosen?.change).toContain('shared-prefix (system-changed)');
  expect(chosen?.bill.usd).toBeCloseTo(usd - avoidable_usd, 6);
});

test.each([
  ['counts twice the tokens', ({ input, read, written }) => [2 * (input - read - written), 2 * read, 2 * written]],
  ['is warm from other traffic', ({ input, read, written }) => [input - read - written, read + written, 0]],
])('the same markers cost the same with a provider that %s', async (_, figures) => {
  const entries = await withUsage(traffic(), (tokens) => {
    const [input_tokens, cache_read_input_tokens, cache_creation_input_tokens] = figures(tokens);
    return { input_tokens, cache_read_input_tokens, cache_creation_input_tokens };
  });
  const report = await costOf(entries);
  const { bill } = named(report, 'as-written') ?? {};
  expect(bill).toEqual({ ...(await billOf(entries)), basis: 'reported' });
  expect(named(report, 'best-markers', 300)?.bill).toMatchObject({
    input: bill?.input,
    usd: bill?.usd,
    basis: 'mixed',
  });
});

test('no markers read what the provider failed to read', async () => {
  const entries = await withUsage(traffic(), ({ input }) => ({
    input_tokens: 0,
    cache_read_input_tokens: 0,
    cache_creation_input_tokens: input,
  }));
  expect(named(await costOf(entries), 'best-markers', 300)?.bill.read).toBe(0);
});

test('a log that is newest first gives the same layouts', async () => {
  const entries = traffic({ apart: 20 });
  expect((await costOf(entries.toReversed())).layouts).toEqual((await costOf(entries)).layouts);
});

test('joined files share their caches, unless they are kept apart', async () => {
  const entries = traffic();
  const files = [entries.slice(0, 12), entries.slice(12)].map((part, i) => ({
    ...recording(part),
    name: `${i}.jsonl`,
  }));
  expect(named(await cost(files), 'as-written')?.bill).toEqual(await billOf(entries));
  const apart = await cost(files, { separately: true });
  expect(apart.layouts.filter(({ layout }) => layout === 'as-written').map(({ requests }) => requests)).toEqual([
    12, 12,
  ]);
});

test('a lifetime that the model lacks is marked as refused', async () => {
  const url = 'https://bedrock-runtime.us-east-1.amazonaws.com/model/anthropic.claude-sonnet-4-20250514-v1:0/converse';
  const entries = traffic({ requests: 1, apart: 20 }).map(({ time }) => ({
    url,
    time,
    body: { system: [{ text: LONG_TEXT }], messages: [user([{ text: time }])] },
  }));
  const report = await costOf(entries);
  const long = named(report, 'best-markers', 3600);
  expect(long?.problems).toMatchObject([{ kind: 'refused' }]);
  expect(long?.bill.usd).toBeLessThan(named(report, 'as-written')?.bill.usd as number);
  expect(advised(report)?.layout).toBe('as-written');
});

test('GPT is told that instructions cannot hold a marker', async () => {
  const entries = [1, 2, 3, 4].map((i) =>
    responses.request([user(`${i}. ${detailOf(i)}`)], { instructions: LONG_TEXT }),
  );
  const { change } = named(await costOf(entries), 'best-markers', 1800) ?? {};
  expect(change).toMatch(/mode to "explicit", and put prompt_cache_breakpoint .* as a developer message/);
});

test('a host that caches by itself has no markers to try, and a scenario gives its price', async () => {
  const entries = [turns('Hi.'), turns('Hi.', 'Hello.', 'Brakes?')].map((messages) => ({
    ...chat.request([system(LONG_TEXT), ...messages], { model: 'own-model' }),
    url: 'http://localhost/v1/chat/completions',
  }));
  const report = await costOf(entries);
  expect(report.layouts.map(({ layout }) => layout)).toEqual(['as-written', 'findings-fixed', 'no-cache']);
  expect(advised(report)).toBeUndefined();
  expect(formatReport(report)).toContain('2 requests, with no price');
  expect(formatReport(report).replace(/\s+/g, ' ')).toContain('do not apply at an unknown address');
  const scenario = { prices: { 'own-model': { input: 1, cache_read: 0.1 } } };
  expect(advised(await costOf(entries, { scenario }))?.layout).toBe('as-written');
});
