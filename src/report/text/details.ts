// For --verbose: each request, and each tool that is not always there.
import type { ChalkInstance } from 'chalk';
import { LINK_REASONS } from '../../check/link/reasons';
import type { Run } from '../../check/report';
import { requestColumns } from '../request-columns';
import { describeAppearance, runLabel } from '../wording';
import { clip, clipStart, tableLines, WIDTH, wrap } from './layout';
import { rightAligned } from './runs';

function table(rows: string[][], style: ChalkInstance): string[] {
  return tableLines(rows).flatMap((line, row) => wrap(line, 4, 2).map((it) => (row ? it : style.dim(it))));
}

function runLines(run: Run, style: ChalkInstance): string[] {
  const columns = requestColumns(run.requests).map(({ cells, isFigure }) => (isFigure ? rightAligned(cells) : cells));
  const requests = (columns[0] ?? []).map((_, row) => columns.map((cells) => cells[row] as string));
  const tools = run.tools.map((tool) => [
    clip(tool.name, 36),
    clip(tool.capability ?? '', 20),
    describeAppearance(tool),
  ]);
  return [
    '',
    `  ${style.bold(clipStart(runLabel(run), WIDTH - 2))}`,
    ...table(requests, style),
    ...(tools.length ? table([['tool', 'capability', 'first appears'], ...tools], style) : []),
  ];
}

export function detailLines(runs: Run[], style: ChalkInstance): string[] {
  const used = new Set<unknown>(runs.flatMap(({ requests }) => requests.map(({ link }) => link)));
  const reasons = Object.entries(LINK_REASONS)
    .filter(([reason]) => used.has(reason))
    .map(([reason, { meaning, guess }]) => [reason, guess ? `A guess. ${meaning}` : meaning]);
  return [
    ...runs.flatMap((run) => runLines(run, style)),
    ...(reasons.length
      ? ['', ...table([['link', 'why a request is compared with an earlier one'], ...reasons], style)]
      : []),
  ];
}
