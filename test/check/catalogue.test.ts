import { readFileSync } from 'node:fs';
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

test('the example recording has a timestamp break', async () => {
  const { runs } = await check(join(ROOT, 'fixtures/traffic.jsonl'));
  expect(runs[0]?.findings.filter(({ severity }) => severity !== 'info')).toMatchObject([
    { request: 3, cause: 'system-changed', culprit: 'timestamp' },
  ]);
});
