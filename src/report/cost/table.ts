// The cells and sentences that both kinds of cost report use.
import type { ChalkInstance } from 'chalk';
import { ttlOf } from '../../cost/marker-advice';
import type { Layout, LayoutProblem } from '../../cost/report';
import { formatNumber } from '../../support/text';
import { formatShare } from '../money';
import { tableLines } from '../text/layout';

export const PROBLEM_WORDS: Record<LayoutProblem['kind'], string> = {
  refused: 'refused',
  leaks: 'leaks',
  'may-be-refused': 'may be refused',
};

export function layoutName({ layout, lifetime_seconds }: Layout): string {
  return lifetime_seconds ? `${layout} ${ttlOf(lifetime_seconds)}` : layout;
}

/** A short recording costs less than a cent, and its layouts must still differ. */
export function dollars(usd: number | null | undefined): string {
  if (usd == null) return '-';
  return `$${usd >= 1000 ? formatNumber(usd) : usd.toFixed(usd >= 1 ? 2 : 4)}`;
}

export function usageCells({ requests, bill: { input, read } }: Layout): string[] {
  return [formatNumber(requests), formatNumber(input), formatShare(read, input)];
}

/** Such as `38% less`. */
export function difference(usd: number | null | undefined, before: number | null | undefined): string {
  if (usd == null || !before) return '';
  if (usd === before) return 'the same';
  const percent = (100 * Math.abs(usd - before)) / before;
  return `${percent < 1 ? 'under 1' : formatNumber(percent)}% ${usd < before ? 'less' : 'more'}`;
}

export function problemCell({ problems }: Layout): string {
  const kinds = new Set(problems.map(({ kind }) => kind));
  if (kinds.has('refused')) kinds.delete('may-be-refused');
  return [...kinds].map((kind) => PROBLEM_WORDS[kind]).join(', ');
}

/**
 * A heading, and a line for each layout. The first `textColumns` columns and the last are words; those between are
 * figures, and are aligned on the right.
 */
export function layoutTable(
  heading: string[],
  rows: [Layout, string[]][],
  textColumns: number,
  style: ChalkInstance,
): string[] {
  const isFigure = (column: number): boolean => column >= textColumns && column < heading.length - 1;
  const [top, ...below] = tableLines([heading, ...rows.map(([, row]) => row)], isFigure);
  const lines = rows.map(([{ recommended, problems }], index) => {
    if (recommended) return style.green(`→ ${below[index]}`);
    return problems.length ? style.red(`✗ ${below[index]}`) : `  ${below[index]}`;
  });
  return [style.dim(`  ${top}`), ...lines];
}
