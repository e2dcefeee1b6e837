import { expect, test } from 'vitest';
import { anthropic, assistant, checkEntries, type Request, turns, user } from '../support/traffic';

async function subjectsOf(request: Request) {
  const { runs } = await checkEntries([request]);
  return runs[0]?.findings.filter(({ rule }) => rule === 'invalid-request').map(({ subject }) => subject);
}

test('tools whose names differ by a digit are different subjects', async () => {
  const tools = ['get_v1', 'get_v1', 'get_v2', 'get_v2'].map((name) => anthropic.tool(name));
  expect(await subjectsOf(anthropic.request([user('Hi')], { tools }))).toEqual(['get_v1', 'get_v2']);
});

test('the subject of an unanswered call is its tool, not its id', async () => {
  const call = { role: 'assistant', content: [{ type: 'tool_use', id: 'toolu_7', name: 'refund', input: {} }] };
  expect(await subjectsOf(anthropic.request([user('Hi'), call, user('Well?')]))).toEqual(['refund']);
});

test('a fault that a conversation carries along is one finding, with a count', async () => {
  const history = [
    user('Hi'),
    assistant([anthropic.call('toolu_7', 'refund')]),
    user('Well?'),
    ...turns('', 'A.', 'B?', 'C.', 'D?', 'E.', 'F?').slice(1),
  ];
  const tools = [anthropic.tool('a'), anthropic.tool('a')];
  const { runs } = await checkEntries(
    [1, 3, 5, 7, 9].map((length) => anthropic.request(history.slice(0, length), { tools })),
  );
  expect(runs[0]?.findings.filter(({ rule }) => rule === 'invalid-request')).toMatchObject([
    { cause: 'duplicate-tool', request: 1, count: 5 },
    { cause: 'missing-result', request: 2, count: 4 },
  ]);
});
