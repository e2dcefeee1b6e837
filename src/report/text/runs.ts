// The table at the top of the text report: a row for each run.
import type { ChalkInstance } from 'chalk';
import type { Run } from '../../check/report';
import {
  type Column,
  describeFoundAt,
  figureColumns,
  figureLegend,
  labelHeading,
  prefixLegend,
  STATUS_MARKS,
  statusOf,
  toolColumns,
  verdictColumns,
} from '../overview';
import { runLabel } from '../wording';
import { alignColumns, clip, clipStart, WIDTH, widthOf, wrap } from './layout';

function paintMarks(text: string, style: ChalkInstance): string {
  return text.replace(/([\u25cf\u2713]+)|(\u2717+)|([!~]+)/g, (marks, good, bad) =>
    (good ? style.green : bad ? style.red : style.yellow)(marks),
  );
}

export function rightAligned(column: Column): Column {
  const width = widthOfAll([column]) - 2;
  return column.map((cell) => cell.padStart(width));
}

/** With the gap before each. */
export function widthOfAll(columns: Column[]): number {
  return columns.reduce((sum, cells) => sum + 2 + cells.reduce((most, cell) => Math.max(most, widthOf(cell)), 0), 0);
}

/** A tool's column is left out sooner than cut the labels to less than this. */
const LABEL_WIDTH = 30;

/** `footer` is a line for the runs that are not listed. */
export function runTable(runs: Run[], footer: string[], style: ChalkInstance): string[] {
  if (!runs.length) return footer;
  const [search, prefix] = verdictColumns(runs);
  const figures = figureColumns(runs);
  const columns = [search, prefix, ...figures.map(rightAligned)];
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
  const legend = prefixLegend(prefix);
  const notes = [legend && `prefix, by request:  ${legend}`, figureLegend(figures), describeFoundAt(runs)];
  return [...lines, ...footer, ...notes.flatMap((note) => wrap(note ?? '', 4, 2).map((line) => style.dim(line)))];
}
