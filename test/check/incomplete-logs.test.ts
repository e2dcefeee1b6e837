// A log may keep only a sample of the requests. What it lacks must never turn into an error.
import { describe, expect, test } from 'vitest';
import { chat, checkEntries, findingsOf, system, turns, user } from '../support/traffic';

const ask = (history: unknown[], prompt = 'You help cyclists.') => chat.request([system(prompt), ...history]);
const breaksIn = async (entries: unknown[]) =>
  findingsOf(await checkEntries(entries)).filter((it) => it.includes('prefix-break'));
const errorsIn = async (entries: unknown[]) => (await breaksIn(entries)).filter((it) => it.includes(' error '));

const GREETING = 'Hello! How can I help you today?';
const opening = [user('My chain slips in the third gear.')];
const start = [
  ...opening,
  chat.call('call_order_0001'),
  chat.result('call_order_0001', 'Sold in May.'),
  ...turns('', 'It is under warranty, so we can replace it for you.').slice(1),
];
const edited = turns('Where is your workshop?', 'In Oslo.', 'When is it open?', 'All week.', 'yes', 'Good.', 'Bye.');

/** Other conversations, whose first requests are missing. */
const gapsUnder = (prompt?: string) =>
  ['oil', 'tyre', 'lamp'].map((it) =>
    ask(turns(`Which ${it} suits a wet road?`, `A good ${it}.`, `Sell me that ${it}.`), prompt),
  );
const gaps = gapsUnder();

/** Every way to keep some of the entries, in their order. */
const samplesOf = (entries: unknown[]) =>
  Array.from({ length: 2 ** entries.length - 1 }, (_, bits) => entries.filter((_, at) => (bits + 1) & (1 << at)));

describe.each([
  ['without labels', undefined],
  ['under one label', 'x'],
])('a user who edits a message, %s', (_, conversation) => {
  const log = (taken: string) =>
    [
      opening,
      start.slice(0, 3),
      [...start, user(taken)],
      ...[1, 3, 5, 7].map((n) => [...start, ...edited.slice(0, n)]),
    ].map((history) => ({ conversation, ...ask(history) }));

  test.each(['Send me a new one by post.', 'yes'])('is no error in any sample, having said "%s"', async (taken) => {
    for (const sample of samplesOf(log(taken))) expect(await errorsIn([...gaps, ...sample])).toEqual([]);
  });

  test('looks like an agent that replaces it, which is an error unless the log has gaps', async () => {
    const replaced = log('Send me a new one by post.').toSpliced(3, 1);
    expect(await breaksIn(replaced)).toEqual(['4 error prefix-break history-edited /messages/5/content']);
    expect(await breaksIn([...gaps, ...replaced])).toEqual([
      '7 warning prefix-break history-edited /messages/5/content',
    ]);
  });
});

test.each([
  [
    'a canned greeting and reply',
    turns('I need help with my order', GREETING, 'yes'),
    turns('hello', GREETING, 'yes', 'Which one?', 'The red'),
  ],
  [
    'a greeting that is a word of the other',
    turns('Please say hi to the mechanic who mended my rear brake last week, and thank her.'),
    turns('hi', GREETING, 'Is it late?'),
  ],
  [
    'a canned opening, and a "yes" somewhere',
    turns('I need help with my order', GREETING, 'Is it late?', 'Shall I look?', 'yes'),
    turns('I need help with my order', GREETING, 'Do you sell tyres?', 'For a racer?', 'yes', 'We do.', 'Good'),
  ],
])('strangers with %s are no error', async (_, one, other) => {
  expect(await errorsIn([...gaps, ask(one), ask(other)])).toEqual([]);
});

test('nor are those with one opening, where each has a system text of their own', async () => {
  const promptOf = (name: string) => `You help the cyclists who write to our shop in Oslo. This is ${name}.`;
  const entries = [
    ask(turns('Brakes?'), promptOf('Ada')),
    ask(turns('I need help with my order'), promptOf('Bo')),
    ask(turns('I need help with my order', GREETING, 'Is it late?'), promptOf('Cy')),
  ];
  expect(await errorsIn([...gapsUnder(promptOf('Di')), ...entries])).toEqual([]);
});

test.each([
  ['a result that was cleared', [...start.with(2, chat.result('call_order_0001', '[cleared]')), ...edited]],
  ['an opening that was dropped', [...start.slice(1), ...edited]],
])('%s is still an error across missing requests', async (_, later) => {
  expect(await errorsIn([...gaps, ask([...start, edited[0]]), ask(later)])).toHaveLength(1);
});
