import { expect, test } from 'vitest';
import {
  anthropic,
  assistant,
  checkEntries,
  type Fields,
  findingsOf,
  linksOf,
  MARKER,
  responses,
  user,
} from '../support/traffic';

const tools = [responses.tool('get_order')];
const start = (words: string, more: Fields = {}) =>
  responses.request([user(words)], { instructions: 'Help.', tools, ...more });
const goOn = (previous_response_id: string, more: Fields = {}) =>
  start('', { input: [responses.result('call_1')], previous_response_id, ...more });
const answered = (request: Fields, id: string, ...output: unknown[]) => ({ ...request, response: { id, output } });

const thread = (history: unknown[], previous_message_id?: string, more: Fields = {}) =>
  anthropic.request(history, {
    ...(previous_message_id
      ? { thread: { type: 'continue', previous_message_id } }
      : { thread: { type: 'create' }, system: 'Help.', tools: [anthropic.tool('get_order')] }),
    ...MARKER,
    ...more,
  });

const call = responses.call('call_1', 'get_order', { id: 'fc_1' });
const reference = { type: 'item_reference', id: 'fc_1' };
const INSTRUCTIONS_LOST = 'prefix-break system-changed /instructions';

test.each([
  [
    'recorded ids say which chain goes on',
    [answered(start('A'), 'r1'), answered(start('B'), 'r2'), answered(goOn('r1'), 'r3'), goOn('r2'), goOn('r3')],
    ['1 first', '2 first', '3 continues 1', '4 continues 2', '5 continues 3'],
    [],
  ],
  [
    'instructions are not inherited',
    [answered(start('A'), 'r1'), answered(start('B'), 'r2'), goOn('r1', { instructions: undefined })],
    ['1 first', '2 first', '3 breaks 1'],
    [`3 error ${INSTRUCTIONS_LOST}`],
  ],
  [
    'a system message in the first input is',
    [
      start('', { instructions: undefined, input: [{ role: 'developer', content: 'Help.' }, user('A')] }),
      goOn('r1', { instructions: undefined }),
    ],
    ['1 first', '2 continues 1'],
    [],
  ],
  [
    'with no responses, a lone chain is followed',
    [start('A'), goOn('r1'), goOn('r2', { instructions: undefined })],
    ['1 first', '2 continues 1', '3 breaks 2'],
    [`3 error ${INSTRUCTIONS_LOST}`],
  ],
  [
    'with no responses, chains are told apart by their instructions',
    [start('A'), start('B', { instructions: 'Sell.' }), goOn('r1'), goOn('r2', { instructions: 'Sell.' })],
    ['1 first', '2 first', '3 continues 1', '4 continues 2'],
    [],
  ],
  [
    'with no responses, one of several chains is a guess',
    [start('A'), start('B'), goOn('r1', { instructions: undefined })],
    ['1 first', '2 first', '3 breaks 2'],
    [`3 warning ${INSTRUCTIONS_LOST}`],
  ],
  [
    'an id from before the log links to nothing',
    [answered(start('A'), 'r1'), answered(goOn('r0', { instructions: 'Sell.' }), 'r2'), goOn('r1')],
    ['1 first', '2 first', '3 continues 1'],
    [],
  ],
  [
    'a conversation id, in either spelling',
    [
      start('A', { conversation: 'c1' }),
      start('B', { conversation: 'c2' }),
      start('C', { conversation: { id: 'c1' } }),
    ],
    ['1 first', '2 first', '3 continues 1'],
    [],
  ],
  [
    'a chain that is then sent whole',
    [
      start('A'),
      goOn('r1'),
      start('', { input: [user('A'), call, responses.result('call_1'), assistant('Done.'), user('B')] }),
    ],
    ['1 first', '2 continues 1', '3 extends 2'],
    [],
  ],
  [
    'an item_reference hides the call that an output answers',
    [start('A'), start('', { input: [user('A'), reference, responses.result('call_1')] })],
    ['1 first', '2 extends 1'],
    [],
  ],
  [
    'a thread keeps its tools and system text',
    [thread([user('A')]), thread([user([anthropic.result('toolu_1')])], 'm1'), thread([user('B')], 'm2')],
    ['1 first', '2 continues 1', '3 continues 2'],
    [],
  ],
  [
    'a thread whose model changes',
    [answered(thread([user('A')]), 'm1'), thread([user('B')], 'm1', { model: 'claude-opus-5' })],
    ['1 first', '2 breaks 1'],
    ['2 error prefix-break model-changed /model'],
  ],
])('%s', async (_, entries, links, findings) => {
  const report = await checkEntries(entries);
  expect({ links: linksOf(report), findings: findingsOf(report) }).toEqual({ links, findings });
});

test('in a log that starts midway, an unknown id may belong to no request in it', async () => {
  const entries = ['Ada', 'Bo'].map((name) => goOn(`resp_${name}`, { instructions: `Help ${name}.` }));
  expect(findingsOf(await checkEntries(entries))).toEqual(['2 warning prefix-break system-changed /instructions']);
});
