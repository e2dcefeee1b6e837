import { describe, expect, test } from 'vitest';
import {
  anthropic,
  assistant,
  chat,
  checkEntries,
  type Fields,
  findingsOf,
  LONG_TEXT,
  MARKER,
  responses,
  system,
  text,
  turns,
  user,
} from '../support/traffic';

const START = Date.UTC(2027, 0, 2, 10);
const timed = (requests: object[], seconds = 20) =>
  requests.map((it, index) => ({ ...it, time: START + index * seconds * 1000 }));
const question = (index: number) => `Where is my order number ${index}, which I placed last week?`;
const onGpt = (prompts: string[], more: (index: number) => Fields = () => ({})) =>
  prompts.map((prompt, index) => chat.request([system(prompt), user(question(index))], more(index)));
const onClaude = (systemBlocks: (index: number) => unknown[], count = 3) =>
  Array.from({ length: count }, (_, index) =>
    anthropic.request([user([text(question(index), MARKER)])], { system: systemBlocks(index) }),
  );
const stamped = (count: number) => Array.from({ length: count }, (_, index) => `It is 10:0${index}. ${LONG_TEXT}`);
const tools = (...names: string[]) => ({ tools: names.map((name) => chat.tool(name)) });
const retrieved = (seed: number, words: number) =>
  Array.from({ length: words }, (_, index) => `${'xyz'[seed]}${index.toString(26).replace(/\d/g, 'q')}`).join(' ');
const letters = (number: number) => [...`${number}`].map((digit) => 'bcdfghjklm'[+digit]).join('');
/** A text that has no phrase in common with that of another seed. */
const unique = (seed: number, words = 1500) =>
  Array.from({ length: words }, (_, index) => `${letters(seed)}a${letters(index)}`).join(' ');
const inTurn = (count: number, prompt: (member: number, round: number) => string) =>
  [0, 1, 2].flatMap((round) => Array.from({ length: count }, (_, member) => prompt(member, round)));
const same = [LONG_TEXT, LONG_TEXT, LONG_TEXT];

test.each([
  ['one opening', timed(onGpt(same)), []],
  [
    'first messages that are tables of other numbers',
    timed(
      [3, 7, 11].map((step) => {
        const table = Array.from({ length: 600 }, (_, row) => `${row * step},${(row * step) % 97}`).join('\n');
        return chat.request([system(LONG_TEXT), user(table)]);
      }),
    ),
    [],
  ],
  [
    'no marker, in conversations too far apart for one to help',
    timed(
      same.map((prompt, index) => anthropic.request([user(question(index))], { system: prompt })),
      1200,
    ),
    ['error nothing-compared no-pairs'],
  ],
  [
    'a clock at the head, twice',
    timed(onGpt(stamped(3))),
    ['2 error shared-prefix system-changed /messages/0/content'],
  ],
  [
    'a clock at the head, once',
    timed(onGpt(stamped(2))),
    ['2 warning shared-prefix system-changed /messages/0/content'],
  ],
  [
    'a date that changes each midnight',
    timed(onGpt([2, 3, 4].map((day) => `Today is 2027-01-0${day}. ${LONG_TEXT}`)), 86_400),
    ['2 warning shared-prefix system-changed /messages/0/content'],
  ],
  [
    'one midnight, on two models',
    timed(
      onGpt(
        [2, 2, 3, 3].map((day) => `Today is 2027-01-0${day}. ${LONG_TEXT}`),
        (index) => ({ model: index % 2 ? 'gpt-5' : 'gpt-5-mini' }),
      ),
    ),
    ['3 warning shared-prefix system-changed /messages/0/content'],
  ],
  [
    'a clock at the head, where the server holds each conversation',
    timed(stamped(3).map((instructions, it) => responses.request('Hi', { instructions, conversation: `conv_${it}` }))),
    ['2 error shared-prefix system-changed /instructions'],
  ],
  [
    'retrieved text before the shared text',
    timed(onGpt([0, 1, 2].map((it) => `${retrieved(it, 1500)} ${LONG_TEXT}`))),
    ['2 warning shared-prefix system-changed /messages/0/content'],
  ],
  [
    'retrieved text after it, and then a short close',
    timed(onGpt([0, 1, 2].map((it) => `${LONG_TEXT} ${retrieved(it, 1500)} Be brief.`))),
    [],
  ],
  [
    'a clock before a document in the first message',
    timed(stamped(3).map((it) => chat.request([user(it)]))),
    ['2 error shared-prefix history-edited /messages/0/content'],
  ],
  [
    'a question after that document, where every prefix is cached',
    timed([0, 1, 2].map((it) => chat.request([user(`${LONG_TEXT} ${question(it)}`)]))),
    [],
  ],
  [
    'the same in one marked block',
    timed([0, 1, 2].map((it) => anthropic.request([user([text(`${LONG_TEXT} ${question(it)}`, MARKER)])]))),
    ['2 warning shared-prefix history-edited /messages/0/content/0/text'],
  ],
  ['a document of its own for each', timed([0, 1, 2].map((it) => chat.request([user(retrieved(it, 3000))]))), []],
  [
    'a clock before each of two documents that take turns',
    timed(inTurn(2, (it, round) => `It is 10:0${round}. ${unique(it)}`).map((it) => chat.request([user(it)]))),
    ['3 error shared-prefix history-edited /messages/0/content'],
  ],
  [
    'a question after each of many documents that take turns',
    timed(inTurn(20, (it, round) => `${unique(it)} ${question(round)}`).map((it) => chat.request([user(it)]))),
    [],
  ],
  [
    'short lines in the order of a set',
    timed(
      onGpt(
        [1, 7, 11].map((stride) =>
          Array.from({ length: 240 }, (_, line) => `- ${unique((line * stride + stride) % 240, 5)}`).join('\n'),
        ),
      ),
    ),
    ['2 error shared-prefix system-changed /messages/0/content'],
  ],
  [
    'pasted logs whose lines only begin alike',
    timed(
      [1, 2, 3].map((log) => {
        const line = (row: number) => `[payments.gateway.worker] INFO handled ${unique(1000 * log + row, 12)}`;
        return chat.request([user(Array.from({ length: 120 }, (_, row) => line(row)).join('\n'))]);
      }),
    ),
    [],
  ],
  [
    'a name at the head',
    timed(onGpt(['Ada', 'Bo', 'Cy'].map((name) => `You help ${name}. ${LONG_TEXT}`))),
    ['2 warning shared-prefix system-changed /messages/0/content'],
  ],
  [
    'a clock at the end, where every prefix is cached',
    timed(onGpt([0, 1, 2].map((it) => `${LONG_TEXT} It is 10:0${it}.`))),
    [],
  ],
  [
    'tools in the order of a set',
    timed(onGpt(same, (index) => tools(...['abc', 'bca', 'cab'][index]))),
    ['2 error shared-prefix tools-reordered /tools/0'],
  ],
  [
    "a connection's id in the name of each tool",
    timed(onGpt(same, (index) => tools(...['get', 'put'].map((name) => `mcp_4f9a0${index}c7_${name}`)))),
    ['2 warning shared-prefix tool-added /tools/0'],
  ],
  [
    'a cache key for each conversation',
    timed(onGpt(same, (index) => ({ prompt_cache_key: `c${index}` }))),
    ['2 info shared-prefix setting-changed /prompt_cache_key'],
  ],
  [
    'a prompt too small to cache',
    timed(onGpt([0, 1, 2].map((it) => `It is 10:0${it}. You sell bikes and their parts.`))),
    [],
  ],
  ['a marker that ends the shared text', timed(onClaude((it) => [text(LONG_TEXT, MARKER), text(`Row ${it}.`)])), []],
  [
    'a marked block that ends in what varies',
    timed(onClaude((it) => [text(`${LONG_TEXT} Row ${it}.`, MARKER)])),
    ['2 warning shared-prefix system-changed /system/0/text'],
  ],
  [
    'a marker on the newest message alone',
    timed(onClaude(() => [text(LONG_TEXT)])),
    ['2 warning shared-prefix marker-position /system/0'],
  ],
  [
    'first requests that overlap',
    timed(
      onClaude(() => [text(LONG_TEXT, MARKER)]),
      0.01,
    ),
    ['2 warning cache-unused simultaneous-writes'],
  ],
])('%s', async (_, entries, findings) => {
  expect(findingsOf(await checkEntries(entries))).toEqual(findings);
});

test('an opening that had expired is no fault, but paying to write it every time is', async () => {
  const report = await checkEntries(
    timed(
      onClaude(() => [text(LONG_TEXT, MARKER)], 5),
      600,
    ),
  );
  expect(findingsOf(report).filter((it) => !it.includes('nothing-compared'))).toEqual([
    '1 warning cache-unused unread-writes',
  ]);
});

test('a deploy counts once, though the documents that follow were all seen before it', async () => {
  const entries = ['Be brief.', 'Be kind.'].flatMap((rule) =>
    [0, 1, 2].map((it) => chat.request([system(`${rule} ${LONG_TEXT}`), user(unique(it))])),
  );
  expect((await checkEntries(timed(entries))).runs[0].findings).toMatchObject([{ rule: 'shared-prefix', count: 1 }]);
});

test('each of many agents is known again, however many came in between', async () => {
  const { runs } = await checkEntries(timed(onGpt(inTurn(100, (it, round) => `It is 10:0${round}. ${unique(it)}`)), 1));
  expect(runs[0].agents).toHaveLength(100);
  expect(runs[0].findings.map(({ rule, severity, count }) => `${severity} ${rule} ${count}`)).toEqual(
    Array(100).fill('error shared-prefix 2'),
  );
});

test.each([
  [9, []],
  [10, [{ severity: 'warning', cause: 'unread-writes', conversations: 10 }]],
])('%i marked prompts that each come once', async (count, expected) => {
  const { findings, bill } = (await checkEntries(timed(onClaude((it) => [text(unique(it), MARKER)], count)))).runs[0];
  const unused = findings.filter(({ rule }) => rule === 'cache-unused');
  expect(unused).toMatchObject(expected);
  expect(bill.avoidable_usd).toBeCloseTo(unused[0]?.cost.usd ?? 0, 6);
});

test("a fork under its own label is told to send its parent's tools", async () => {
  const talk = turns(question(1), 'It left our warehouse on Monday, and should be with you by Friday.', 'Thanks.');
  const ask = (conversation: string, history: unknown[], names: string) => ({
    conversation,
    ...chat.request([system(LONG_TEXT), ...history], tools(...names)),
  });
  const { runs } = await checkEntries([
    ask('p', talk, 'ab'),
    ask('f', [...talk, assistant('Bye.'), user('Sum up.')], 'abc'),
  ]);
  expect(runs[0].findings).toMatchObject([{ rule: 'shared-prefix', cause: 'tool-added', request: 2, against: 1 }]);
  expect(runs[0].findings[0].fix).toContain("parent's tools");
});

describe('the bill', () => {
  test('one finding stands for all conversations, and the sums agree', async () => {
    const { findings, requests, bill, agents } = (await checkEntries(timed(onGpt(stamped(6))))).runs[0];
    const [{ count, conversations, cost, lost }] = findings;
    const avoidable = requests.flatMap((row) => row.avoidable ?? []);
    expect([findings.length, count, conversations, avoidable.length]).toEqual([1, 5, 5, 5]);
    expect(lost.tokens).toBe(avoidable.reduce((sum, { tokens }) => sum + tokens, 0));
    // gpt-5 lists $1.25 for a million input tokens, and a tenth of that for a read.
    expect(bill.usd).toBeCloseTo((bill.input * 1.25) / 1e6, 9);
    expect(cost.usd).toBeCloseTo((lost.tokens * 1.125) / 1e6, 9);
    expect(cost.usd_per_1000_conversations).toBeCloseTo(200 * cost.usd, 6);
    expect(bill).toMatchObject({ read: 0, avoidable_usd: cost.usd, basis: 'predicted' });
    expect(agents).toMatchObject([{ agent: 1, requests: 6, conversations: 6, bill }]);
  });

  test('reported figures win, and each lifetime has its price', async () => {
    const usage = {
      input_tokens: 100,
      cache_read_input_tokens: 1000,
      cache_creation_input_tokens: 3000,
      cache_creation: { ephemeral_5m_input_tokens: 1000, ephemeral_1h_input_tokens: 2000 },
    };
    const request = anthropic.request(turns('Hi'), { model: 'claude-sonnet-4-6' });
    const { bill } = (await checkEntries([{ ...request, response: { usage } }])).runs[0];
    expect(bill).toMatchObject({ input: 4100, read: 1000, written: 3000, basis: 'reported' });
    expect(bill.usd).toBeCloseTo((100 * 3 + 1000 * 0.3 + 1000 * 3.75 + 2000 * 6) / 1e6, 9);
  });

  test('an unknown host has tokens and no dollars', async () => {
    const own = onGpt(stamped(3)).map((it) => ({ ...it, url: 'http://localhost:8000/v1/chat/completions' }));
    const { bill, findings } = (await checkEntries(own)).runs[0];
    expect([bill.usd, bill.avoidable_usd, findings[0].cost, findings[0].lost.tokens > 0]).toEqual([
      null,
      null,
      undefined,
      true,
    ]);
  });
});

describe('within a conversation', () => {
  const talk = turns(question(1), 'It left on Monday.', 'When is it due?', 'On Friday.', 'Thanks.');

  test('a break that every request repeats is one finding', async () => {
    const entries = stamped(3).map((prompt, index) => chat.request([system(prompt), ...talk.slice(0, 2 * index + 1)]));
    expect((await checkEntries(entries)).runs[0].findings).toMatchObject([
      { rule: 'prefix-break', request: 2, count: 2, conversations: 1, culprit: 'timestamp' },
    ]);
  });

  test.each([
    [
      'the system text',
      [system('You sell tyres.'), ...talk],
      tools('a', 'b', 'c'),
      'system-changed /messages/0/content',
    ],
    ['the order of the tools', [system('You sell bikes.'), ...talk], tools('c', 'b', 'a'), 'tools-reordered /tools/1'],
    [
      'an earlier message',
      [system('You sell bikes.'), ...talk.with(1, assistant('It left.'))],
      tools('a', 'b', 'c'),
      'history-edited /messages/2/content',
    ],
  ])('an allowed new tool hides no change of %s', async (_, history, fields, finding) => {
    const scenario = { allow: [{ rule: 'prefix-break', cause: 'tool-added', reason: 'Known.' }] } as const;
    const first = chat.request([system('You sell bikes.'), ...talk.slice(0, 3)], tools('a', 'b'));
    const findings = findingsOf(await checkEntries([first, chat.request(history, fields)], { scenario }));
    expect(findings.slice(1)).toEqual([`2 error prefix-break ${finding}`]);
    expect(findings[0]).toMatch(/^2 info prefix-break tool-added/);
  });
});
