// No silent pass: a change to what an earlier request held is reported, unless providers are known to ignore it.
import { readFileSync } from 'node:fs';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { RICH_REQUESTS } from '../support/rich-requests';
import { singleChanges } from '../support/single-changes';
import { checkEntries, findingsOf } from '../support/traffic';

/** Inside these, every key and its place count. */
const USERS_JSON =
  /\/(parameters\w*|\w*_schema|\w*Schema|input_examples|args|arguments|response|json|result)\/|.\/input\/\D/;

/** The changes that may pass, by their label, with the name that the report must give each. */
const MAY_PASS = [
  [/^reorder /, 'key-order'],
  [/^drop .*\/(cache_control|cachePoint)$/, 'cache-marker'],
  [/\/(cache_control|cachePoint)\/type$/, 'unrendered-fields'],
  [/^swap \/tools\/1$/, 'deferred-tools'],
  // What a client library adds to a response that it sends back.
  [/\/annotations\b|^\w+ \/input\/\d+\/(id|status)$|^\w+ \/messages\/4\/name$/, 'unrendered-fields'],
  // Defaults, and what only the server reads.
  [/^drop (.*\/tool_calls\/0\/type|\/input\/9\/type|\/contents\/[02]\/role)$/, 'unrendered-fields'],
  [/\/(server_url|systemInstruction\/role)$/, 'unrendered-fields'],
] as const;

const REPORTED = / (prefix-break|deferred-tools-changed) /;

test.each(Object.entries(RICH_REQUESTS))('%s', async (_, { request, history, next }) => {
  const { model, max_tokens, ...prompt } = request.body;
  const checkAfter = (changed) => {
    const body = { model, max_tokens, ...changed, [history]: [...changed[history], ...next] };
    return checkEntries([request, { ...request, body }]);
  };
  expect(findingsOf(await checkAfter(prompt))).toEqual([]);

  // A request that differs from another only in its newest message is a fork, and no change to an earlier part.
  const newest = new RegExp(`^\\w+ /${history}(/${(prompt[history] as unknown[]).length - 1}\\b|$)`);
  const changes = singleChanges(prompt).filter(({ label }) => !newest.test(label));
  const isReportedOrIgnored = async ({ label, value }) => {
    const report = await checkAfter(value);
    if (findingsOf(report).some((finding) => REPORTED.test(finding))) return;
    const ignoredAs = USERS_JSON.test(label) ? undefined : MAY_PASS.find(([labels]) => labels.test(label))?.[1];
    expect(report.runs[0]?.requests[1]?.ignored, label).toEqual([ignoredAs ?? 'a finding']);
  };
  // Each change is tried once, and then at random with the keys of the later request in another order.
  for (const change of changes) await isReportedOrIgnored(change);
  const keyOrders = fc.shuffledSubarray(Object.keys(prompt), { minLength: Object.keys(prompt).length });
  await fc.assert(
    fc.asyncProperty(fc.constantFrom(...changes), keyOrders, async ({ value }, keys) => {
      const entries = keys.map((key) => [key, (value as Record<string, unknown>)[key]]);
      expect(findingsOf(await checkAfter(Object.fromEntries(entries)))).toEqual(findingsOf(await checkAfter(value)));
    }),
    { numRuns: 25 },
  );
});

test('the docs list everything that may pass', () => {
  const docs = readFileSync(new URL('../../docs/cache.md', import.meta.url), 'utf8');
  for (const [, name] of MAY_PASS) expect(docs).toContain(`| \`${name}\` |`);
});
