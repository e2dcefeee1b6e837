import { expect, test } from 'vitest';
import { LIMITS } from '../../src/support/limits';
import { anthropic, checkEntries, converse, gemini, user } from '../support/traffic';

const empties = (count) => Array(count).fill({});
const tooMany = empties(LIMITS.blocks + 1);

test('a message of millions of values is refused before it is parsed', async () => {
  const message = user([anthropic.call('toolu_1', 'get_order', { rows: Array(LIMITS.values + 1).fill(0) })]);
  await expect(checkEntries([anthropic.request([message])])).rejects.toThrow(/more than 2,000,000 values/);
});

test.each([
  ['one message', anthropic.request([user(tooMany)])],
  ['one result', anthropic.request([user([anthropic.result('toolu_1', tooMany)])])],
  ['many messages', anthropic.request(Array(201).fill(user(empties(1000))))],
  ['Gemini parts', gemini.request([{ parts: tooMany }])],
  ['a Converse message', converse.request([user(tooMany)])],
])('too many blocks in %s are refused', async (_, request) => {
  await expect(checkEntries([request])).rejects.toThrow(/^log:1\b.*more than 200,000/);
});
