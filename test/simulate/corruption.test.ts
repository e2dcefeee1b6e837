// The checks see only bytes, so a fault put into correct bodies must show in the place where it was put.
import { expect, test } from 'vitest';
import { check } from '../../src/index';
import { findingsOf, mixed, requestsOf } from '../support/scenarios';

const OPENAI = 'openai:gpt-5.6';
const OPUS = 'anthropic:claude-opus-4-8';

/** Changes each body from request `first` on. */
async function findingsAfter(target: string, first: number, corrupt: (body) => unknown) {
  const scenario = mixed({ targets: [target] });
  const lines = requestsOf(scenario).map(({ step, url, headers, body }, index) => {
    if (index + 1 >= first) corrupt(body);
    return JSON.stringify({ target, step, url, headers, body });
  });
  return findingsOf(await check({ name: 'corrupt.jsonl', content: lines.join('\n') }, { scenario }));
}

const reversed = (object: object) => Object.fromEntries(Object.entries(object).reverse());

test.each([OPENAI, OPUS])('untouched bodies of %s are clean', async (target) => {
  expect(await findingsAfter(target, 1, () => {})).toEqual([]);
});

test.each([
  [OPENAI, 2, 'parameters'],
  [OPUS, 1, 'input_schema'],
])('two swapped schema keys on %s', async (target, index, key) => {
  const swap = ({ tools }) => Object.assign(tools[index], { [key]: reversed(tools[index][key]) });
  expect(await findingsAfter(target, 3, swap)).toEqual([`error prefix-break key-order #3 /tools/${index}/${key}`]);
});

test('an additional_tools item that moves to the end', async () => {
  expect(await findingsAfter(OPENAI, 4, ({ input }) => input.push(...input.splice(7, 1)))).toEqual([
    'error prefix-break history-reordered #4 /input/7',
  ]);
});

test('a gated tool deferred beside a server-side search on OpenAI', async () => {
  expect(await findingsAfter(OPENAI, 1, ({ tools }) => tools.push({ ...tools[3], name: 'issue_refund' }))).toEqual([
    'error gated-tool-exposed searchable #1 /tools/4',
  ]);
});

test('a server-side search beside a deferred gated tool on Anthropic', async () => {
  const search = { type: 'tool_search_tool_bm25_20251119', name: 'tool_search_tool_bm25' };
  expect(await findingsAfter(OPUS, 1, ({ tools }) => tools.push(search))).toEqual([
    'error gated-tool-exposed searchable #1 /tools/3',
  ]);
});

test('a gated tool that is not deferred', async () => {
  expect(await findingsAfter(OPUS, 1, ({ tools }) => delete tools[3].defer_loading)).toEqual([
    'error gated-tool-exposed callable #1 /tools/3',
  ]);
});

test.each([
  [OPENAI, 3, 'input', 7, '/input/6'],
  [OPUS, 4, 'messages', 7, '/messages/6/content/0'],
  ['moonshot:kimi-k3', 4, 'messages', 9, '/messages/8'],
])('a dropped reveal on %s', async (target, request, history, index, loaderResult) => {
  expect(await findingsAfter(target, request, (body) => body[history].splice(index, 1))).toEqual([
    `error gated-tool-missing #${request} ${loaderResult}`,
  ]);
});
