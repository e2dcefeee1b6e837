// The table that opens a report for people: a row for each run.
import type { Run } from '../check/report';
import type { Severity } from '../check/rules/finding';
import { formatNumber } from '../support/text';
import { describeAppearance } from './wording';

export type Status = 'error' | 'warning' | 'clean';
/** A heading, then a cell for each run. */
export type Column = string[];

export const STATUS_MARKS: Record<Status, string> = { error: '✗', warning: '!', clean: '✓' };

const BREAK_MARKS: Record<Severity, string> = { error: '✗', warning: '!', info: '~' };
const MEANINGS = {
  '●': 'kept',
  '○': 'new conversation',
  '·': 'side call',
  '~': 'allowed break',
  '!': 'likely break',
  '✗': 'break',
};
const MOST_MARKS = 20;

export function statusOf({ findings }: Run): Status {
  const has = (wanted: Severity): boolean => findings.some(({ severity }) => severity === wanted);
  return has('error') ? 'error' : has('warning') ? 'warning' : 'clean';
}

export function worstFirst(runs: Run[]): Run[] {
  return Object.keys(STATUS_MARKS).flatMap((status) => runs.filter((run) => statusOf(run) === status));
}

/** All runs if there are few, and otherwise those that need a look, errors first. */
export function runsWorthListing(runs: Run[], few: number, most: number): Run[] {
  if (runs.length <= few) return runs;
  return worstFirst(runs)
    .filter((run) => statusOf(run) !== 'clean')
    .slice(0, most);
}

export function describeUnlisted(runs: Run[], shown: Run[]): string | undefined {
  const clean = (some: Run[]): number => some.filter((run) => statusOf(run) === 'clean').length;
  const quiet = clean(runs) - clean(shown);
  const others = runs.length - shown.length - quiet;
  const parts = [
    others && `${formatNumber(others)} more with findings`,
    quiet && `${formatNumber(quiet)} with nothing to report`,
  ];
  return parts.filter(Boolean).join(', and ') || undefined;
}

function prefixMarks({ requests, findings }: Run): string {
  const breaks = new Map<number | null, string>();
  for (const { rule, request, severity } of findings)
    if (rule === 'prefix-break') breaks.set(request, BREAK_MARKS[severity]);
  // Under a script, a request that used up no step is a side call.
  const firstStep = requests.findIndex(({ step }) => step !== null);
  // A break that a conversation carries along has one finding, at its first request.
  let carried = BREAK_MARKS.error;
  const marks = requests.map(({ request, against, prefix, step }, index) => {
    carried = breaks.get(request) ?? carried;
    if (prefix === 'breaks' || breaks.has(request)) return carried;
    if (step === null && firstStep >= 0) return '·';
    return against === null && index > Math.max(0, firstStep) ? '○' : '●';
  });
  if (marks.length <= MOST_MARKS) return marks.join('');
  const counts = Object.keys(MEANINGS).map((mark) => [mark, marks.filter((it) => it === mark).length] as const);
  return counts.flatMap(([mark, count]) => (count ? `${formatNumber(count)}${mark}` : [])).join(' ');
}

/** Explains the marks in a prefix column, unless every request kept its prefix. */
export function prefixLegend(column: Column): string | undefined {
  const used = Object.entries(MEANINGS).filter(([mark]) => column.some((cell) => cell.includes(mark)));
  return used.length > 1 ? used.map((entry) => entry.join(' ')).join('  ') : undefined;
}

/** Of the requests that had something to reuse. */
function cachedShare({ requests }: Run): string {
  const usages = requests.flatMap(({ against, usage }) =>
    against !== null && usage?.cached_tokens !== undefined ? usage : [],
  );
  const sum = (key: 'cached_tokens' | 'input_tokens'): number =>
    usages.reduce((total, usage) => total + (usage[key] ?? 0), 0);
  const input = sum('input_tokens');
  return input ? `${Math.round((100 * sum('cached_tokens')) / input)}%` : '';
}

export function labelHeading(runs: Run[]): string {
  return runs[0]?.target === null ? 'recording' : 'target';
}

export function verdictColumns(runs: Run[]): [search: Column, prefix: Column, ...rest: Column[]] {
  const shares = runs.map(cachedShare);
  return [
    ['search', ...runs.map(({ search }) => search)],
    ['prefix', ...runs.map(prefixMarks)],
    ...(shares.some(Boolean) ? [['cached', ...shares]] : []),
  ];
}

const MOST_TOOL_COLUMNS = 3;

/** One gated tool stands for each capability. */
export function toolColumns(runs: Run[]): Column[] {
  const firstOf = new Map<string, string>();
  for (const { name, capability } of runs[0]?.tools ?? [])
    if (capability !== null && !firstOf.has(capability)) firstOf.set(capability, name);
  return [...firstOf.values()].slice(0, MOST_TOOL_COLUMNS).map((name) => [
    name,
    ...runs.map(({ tools }) => {
      const tool = tools.find((it) => it.name === name);
      return tool ? describeAppearance(tool) : '';
    }),
  ]);
}
