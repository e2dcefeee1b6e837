// No silent pass: what `check` takes for a break between two requests, `diff` lists as a change between them.
import { expect, test } from 'vitest';
import { diff } from '../../src/api/diff';
import { RICH_REQUESTS } from '../support/rich-requests';
import { singleChanges } from '../support/single-changes';
import { checkEntries, findingsOf, jsonLines } from '../support/traffic';

/** A provider makes these up anew on each run. */
const MADE_UP = /^edit .*\/(signature|thoughtSignature|encrypted_content|id)$/;

test.each(Object.entries(RICH_REQUESTS))('%s', async (_, { request, history, next }) => {
  const log = (body) => ({ name: 'log', content: jsonLines([{ ...request, body }]) });
  const { model, max_tokens, ...prompt } = request.body;
  const silent = [];
  for (const { label, value } of singleChanges(prompt)) {
    const body = { model, max_tokens, ...(value as object) };
    if (!body[history] || MADE_UP.test(label)) continue;
    const { changes, introduced } = await diff(log(request.body), log(body));
    if (changes.length) continue;
    const later = { ...request, body: { ...body, [history]: [...body[history], ...next] } };
    if (introduced.length || findingsOf(await checkEntries([request, later])).length) silent.push(label);
  }
  expect(silent).toEqual([]);
});
