// The table at the top of the text report: a row for each run.
import type { ChalkInstance } from 'chalk';
import type { RequestRow, Run } from '../../checks/report';
import { formatNumber } from '../../wire/words';
import { describeAppearance, runLabel } from '../wording';
import { alignColumns, clip, clipStart, tableLines, WIDTH, widthOf } from './layout';

const MOST_MARKS = 20;
const MARKS = { error: '✗', warning: '!', info: '~' };

function prefixMarks({ requests, findings }: Run): string {
  const breaks = new Map(
    findings.filter(({ rule }) => rule === 'prefix-break').map(({ request, severity }) => [request, MARKS[severity]]),
  );
  const marks = requests.map(
    ({ request, against }, index) => breaks.get(request) ?? (against === null && index > 0 ? '○' : '●'),
  );
  if (marks.length <= MOST_MARKS) return marks.join('');
  const counts = [...'●○~!✗'].map((mark) => [mark, marks.filter((it) => it === mark).length] as const);
  return counts.flatMap(([mark, count]) => (count ? `${formatNumber(count)}${mark}` : [])).join(' ');
}

/** Of the requests that had something to reuse. */
function cachedShare({ requests }: Run): string {
  const usages = requests.flatMap(({ against, usage }) =>
    against !== null && usage?.cached_tokens !== undefined ? usage : [],
  );
  const sum = (key: 'cached_tokens' | 'input_tokens'): number =>
    usages.reduce((total, usage) => total + (usage[key] ?? 0), 0);
  return usages.length ? `${Math.round((100 * sum('cached_tokens')) / sum('input_tokens'))}%` : '';
}

function status({ findings }: Run): string {
  const has = (wanted: string): boolean => findings.some(({ severity }) => severity === wanted);
  return has('error') ? '✗' : has('warning') ? '!' : '✓';
}

function paintMarks(text: string, style: ChalkInstance): string {
  return text.replace(/([●✓]+)|(✗+)|([!~]+)/g, (marks, good, bad) =>
    (good ? style.green : bad ? style.red : style.yellow)(marks),
  );
}

/** One gated tool stands for each capability. */
function toolColumns(runs: Run[]): string[][] {
  const firstOf = new Map<string, string>();
  for (const { name, capability } of runs[0]?.tools ?? [])
    if (capability !== null && !firstOf.has(capability)) firstOf.set(capability, name);
  return [...firstOf.values()].map((name) => [
    clip(name, 34),
    ...runs.map(({ tools }) =>
      tools
        .filter((tool) => tool.name === name)
        .map(describeAppearance)
        .join(''),
    ),
  ]);
}

export function runTable(runs: Run[], style: ChalkInstance): string[] {
  const shares = runs.map(cachedShare);
  const columns = [
    ['search', ...runs.map(({ search }) => search)],
    ['prefix', ...runs.map(prefixMarks)],
    ...(shares.some(Boolean) ? [['cached', ...shares]] : []),
  ];
  const widthOfAll = (all: string[][]): number =>
    all.reduce((sum, cells) => sum + 2 + cells.reduce((most, cell) => Math.max(most, widthOf(cell)), 0), 0);
  const labels = [runs[0]?.target === null ? 'recording' : 'target', ...runs.map(runLabel)];
  const room = WIDTH - 4;
  for (const column of toolColumns(runs)) {
    if (widthOfAll([...columns, column]) + Math.min(widthOfAll([labels]) - 2, 36) <= room) columns.push(column);
  }
  const labelWidth = room - widthOfAll(columns);
  const rows = labels.map((label, row) => [
    clipStart(label, labelWidth),
    ...columns.map((cells) => cells[row] as string),
  ]);
  return alignColumns(rows).map((cells, row) => {
    const run = runs[row - 1];
    if (!run) return style.dim(`    ${cells.join('  ').trimEnd()}`);
    return `  ${paintMarks(status(run), style)} ${cells
      .with(2, paintMarks(cells[2] as string, style))
      .join('  ')
      .trimEnd()}`;
  });
}

function requestCells({ request, against, prefix, bytes, reused_bytes, usage, ignored }: RequestRow): string[] {
  const cached = usage ? `${formatNumber(usage.cached_tokens ?? 0)}/${formatNumber(usage.input_tokens)}` : '';
  return [
    `#${request}`,
    against === null ? prefix : `${prefix} #${against}`,
    formatNumber(bytes),
    formatNumber(reused_bytes),
    cached,
    ignored.join(', '),
  ];
}

/** For --verbose: each request, and each tool that is not always there. */
export function runDetails(run: Run, style: ChalkInstance): string[] {
  const requests = [
    ['request', 'prefix', 'bytes', 'reused', 'cached tokens', 'ignored'],
    ...run.requests.map(requestCells),
  ];
  const tools = run.tools.map((tool) => [
    clip(tool.name, 36),
    clip(tool.capability ?? '', 20),
    describeAppearance(tool),
  ]);
  const table = (rows: string[][]): string[] =>
    tableLines(rows).map((line, row) => (row ? String : style.dim)(`    ${clip(line, WIDTH - 4)}`));
  return [
    '',
    `  ${style.bold(clipStart(runLabel(run), WIDTH - 2))}`,
    ...table(requests),
    ...(tools.length ? table([['tool', 'capability', 'first appears'], ...tools]) : []),
  ];
}
