import { join } from 'node:path';
import { expect, test } from 'vitest';
import { diff } from '../../src/api/diff';
import { billMoves } from '../../src/report/bill-moves';
import { folderWith } from '../support/cli';
import { anthropic, jsonLines, LONG_TEXT, MARKER, text, user } from '../support/traffic';

const question = (minute: number, opening = '') =>
  jsonLines([
    {
      ...anthropic.request([user(`Where is order ${1000 + minute}?`)], { system: [text(opening + LONG_TEXT, MARKER)] }),
      time: new Date(Date.UTC(2026, 0, 5, 9, minute)).toISOString(),
    },
  ]);

test('two logs that are cut into other files have one bill each, and no stranger is compared with another', async () => {
  const folder = folderWith({
    'mon/1.jsonl': question(1) + question(2) + question(3),
    'mon/2.jsonl': question(4),
    'tue/3.jsonl': question(11),
    'tue/4.jsonl': question(12, 'Hello. '),
  });
  const report = await diff(join(folder, 'mon'), join(folder, 'tue'));
  expect(report.changes.map(({ kind }) => kind)).toEqual(['run-added', 'run-added', 'run-removed', 'run-removed']);
  expect(billMoves(report)).toEqual([
    expect.stringMatching(/^all recordings {2}75% → 0% cached, \$[\d.]+ → \$[\d.]+$/),
  ]);
});
