// The table of requests, for --verbose and for HTML.
import type { RequestRow } from '../check/report';
import { formatNumber } from '../support/text';
import type { Column } from './overview';
import { describePrefix } from './wording';

type Cell = string | number | undefined;

function describeReported({ usage }: RequestRow): Cell {
  if (!usage) return undefined;
  return `${usage.cached_tokens === undefined ? '?' : formatNumber(usage.cached_tokens)}/${formatNumber(usage.input_tokens)}`;
}

/** A row that 0.1.0 stored has bytes and no tokens. */
const COLUMNS: [heading: string, kind: 'words' | 'figure', cell: (row: RequestRow) => Cell][] = [
  ['request', 'words', ({ request }) => `#${request}`],
  ['prefix', 'words', describePrefix],
  ['link', 'words', ({ link }) => link],
  ['tokens', 'figure', ({ tokens }) => tokens?.input],
  ['read', 'figure', ({ tokens }) => tokens?.read],
  ['written', 'figure', ({ tokens }) => tokens?.written],
  ['bytes', 'figure', ({ tokens, bytes }) => (tokens ? undefined : bytes)],
  ['reused', 'figure', ({ tokens, reused_bytes }) => (tokens ? undefined : reused_bytes)],
  ['avoidable', 'figure', ({ avoidable }) => avoidable?.tokens],
  ['reported read', 'figure', describeReported],
  ['ignored', 'words', ({ ignored }) => ignored.join(', ')],
];

/** A column that no row has a value for is left out. */
export function requestColumns(rows: RequestRow[]): { cells: Column; isFigure: boolean }[] {
  return COLUMNS.flatMap(([heading, kind, cellOf]) => {
    const cells = rows.map(cellOf).map((cell) => (typeof cell === 'number' ? formatNumber(cell) : (cell ?? '')));
    return cells.some(Boolean) ? { cells: [heading, ...cells], isFigure: kind === 'figure' } : [];
  });
}
