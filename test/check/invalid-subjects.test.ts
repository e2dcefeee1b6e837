import { expect, test } from 'vitest';
import { anthropic, checkEntries, type Request, user } from '../support/traffic';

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
