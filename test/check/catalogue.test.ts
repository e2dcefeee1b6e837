import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { check } from '../../src/api/check';
import { RULES } from '../../src/check/rules';
import { ROOT } from '../support/cli';

const read = (...path: string[]) => readFileSync(join(ROOT, ...path), 'utf8');
const captured = (source: string, pattern: RegExp) => [...source.matchAll(pattern)].map(([, found]) => found);

test('docs/rules.md lists every rule', () => {
  const documented = captured(read('docs/rules.md'), /^\| `([a-z-]+)` \| (?:error|warning|info)/gm);
  expect(documented.sort()).toEqual(Object.keys(RULES).sort());
});

test('the causes that formats can raise are those of invalid-request', () => {
  // A check may pass a cause to a helper, so every hyphenated word in quotes counts, apart from these.
  const otherWords = ['tool-change', 'any-effort', 'no-effort', 'effort-none', 'likely-no-effort', 'at-markers'];
  const files = readdirSync(join(ROOT, 'src/formats'), { recursive: true, encoding: 'utf8' });
  const words = files
    .filter((file) => /(validate[\w-]*|common-checks|openai)\.ts$/.test(file))
    .flatMap((file) => captured(read('src/formats', file), /'([a-z]+(?:-[a-z]+)+)'/g));
  const raised = new Set(words.filter((word) => !otherWords.includes(word as string)));
  expect(raised).toEqual(new Set(Object.keys(RULES['invalid-request'].causes ?? {})));
});

test('the example recording has a timestamp break', async () => {
  const { runs } = await check(join(ROOT, 'fixtures/traffic.jsonl'));
  expect(runs[0]?.findings.filter(({ severity }) => severity !== 'info')).toMatchObject([
    { request: 3, cause: 'system-changed', culprit: 'timestamp' },
  ]);
});
