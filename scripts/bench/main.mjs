// Usage: npm run bench -- [TEXT] [--seed N]. Prints a Markdown table of the cases whose names hold TEXT.
// docs/performance.md explains it.
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { benchCases } from './cases.mjs';
import { measure } from './measure.mjs';

const { values, positionals } = parseArgs({
  options: { seed: { type: 'string', default: '1' } },
  allowPositionals: true,
});
const filter = positionals.join(' ');
const cases = (await benchCases(Number(values.seed))).filter(({ name }) => name.includes(filter));
if (!cases.length) {
  console.error(`No case has "${filter}" in its name.`);
  process.exit(2);
}

const folder = mkdtempSync(join(tmpdir(), 'wirecheck-bench-'));
process.chdir(folder);
process.on('exit', () => {
  process.chdir(tmpdir());
  rmSync(folder, { recursive: true, force: true });
});
// The inputs take gigabytes, and Ctrl-C alone would leave them behind.
process.on('SIGINT', () => process.exit(130));

const rounded = (value, digits = 0) =>
  value?.toLocaleString('en', { minimumFractionDigits: digits, maximumFractionDigits: digits });
const cell = (items, describe) => items.map(describe).filter(Boolean).join(' / ');

console.log('| Work | Two sizes | Time, ms | Ratio | Baseline | Peak, MiB |\n| --- | --- | --: | --: | --- | --: |');
for (const { name, sizes, unit, command, baseline: [baselineName = '', baseline] = [] } of cases) {
  const results = sizes.map((size) => measure(command(size), baseline?.(size)));
  const cells = [
    name,
    `${cell(sizes, (size) => rounded(size))} ${unit}`,
    cell(results, ({ time }) => rounded(time, time < 10 ? 1 : 0)),
    cell(results, ({ ratio }) => rounded(ratio, ratio < 2 ? 2 : 1)),
    baselineName,
    cell(results, ({ peak }) => rounded(peak)),
  ];
  console.log(`| ${cells.join(' | ')} |`);
}
