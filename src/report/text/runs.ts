// The table at the top of the text report: a row for each run.
import type { ChalkInstance } from 'chalk';
import type { RequestRow, Run } from '../../check/report';
import { formatNumber, listed } from '../../support/text';
import {
  type Column,
  labelHeading,
  prefixLegend,
  STATUS_MARKS,
  statusOf,
  toolColumns,
  verdictColumns,
} from '../overview';
import { describeAppearance, runLabel, visible } from '../wording';
import { alignColumns, clip, clipStart, tableLines, WIDTH, widthOf } from './layout';

function paintMarks(text: string, style: ChalkInstance): string {
  return text.replace(/([\u25cf\u2713]+)|(\u2717+)|([!~]+)/g, (marks, good, bad) =>
    (good ? style.green : bad ? style.red : style.yellow)(marks),
  );
}

function widthOfAll(columns: Column[]): number {
  return columns.reduce((sum, cells) => sum + 2 + cells.reduce((most, cell) => Math.max(most, widthOf(cell)), 0), 0);
}

/** A tool's column is left out sooner than cut the labels to less than this. */
const LABEL_WIDTH = 36;

/** `footer` is a line for the runs that are not listed. */
export function runTable(runs: Run[], footer: string[], style: ChalkInstance): string[] {
  if (!runs.length) return footer;
  const columns = verdictColumns(runs);
  const labels = [labelHeading(runs), ...runs.map(runLabel)];
  const room = WIDTH - 4;
  for (const [name = '', ...cells] of toolColumns(runs)) {
    const column = [clip(name, 34), ...cells];
    if (widthOfAll([...columns, column]) + Math.min(widthOfAll([labels]) - 2, LABEL_WIDTH) <= room)
      columns.push(column);
  }
  const labelWidth = room - widthOfAll(columns);
  const rows = labels.map((label, row) => [
    clipStart(label, labelWidth),
    ...columns.map((cells) => cells[row] as string),
  ]);
  const lines = alignColumns(rows).map((cells, row) => {
    const run = runs[row - 1];
    if (!run) return style.dim(`    ${cells.join('  ').trimEnd()}`);
    const painted = cells.with(2, paintMarks(cells[2] as string, style));
    return `  ${paintMarks(STATUS_MARKS[statusOf(run)], style)} ${painted.join('  ').trimEnd()}`;
  });
  const legend = prefixLegend(columns[1]);
  const places = [...new Set(runs.flatMap(({ found_at = [] }) => found_at))];
  const notes = [
    legend && `prefix, by request:  ${legend}`,
    places.length && clip(visible(`requests found at ${listed(places, 3)}`), room),
  ];
  return [...lines, ...footer, ...notes.flatMap((note) => (note ? style.dim(`    ${note}`) : []))];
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
