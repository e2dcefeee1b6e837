// The table that opens a report for people: a row for each run.
import type { Run } from '../check/report';
import { coldBill, coldConversations } from '../check/rules/budgets';
import type { Severity } from '../check/rules/finding';
import { formatNumber, listed } from '../support/text';
import { formatShare, shortDollars, usageCheckOf } from './money';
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
const PER_1000 = '$/1,000';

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

function marksOf({ requests, findings }: Run, isFirstFile: boolean): string[] {
  const breaks = new Map<number | null, string>();
  for (const { rule, request, severity } of findings)
    if (rule === 'prefix-break') breaks.set(request, BREAK_MARKS[severity]);
  // Under a script, a request that used up no step is a side call.
  const firstStep = requests.findIndex(({ step }) => step !== null);
  // A break that a conversation carries along has one finding, at its first request.
  let carried = BREAK_MARKS.error;
  const opening = isFirstFile ? Math.max(0, firstStep) : -1;
  return requests.map(({ request, against, prefix, step }, index) => {
    carried = breaks.get(request) ?? carried;
    if (prefix === 'breaks' || breaks.has(request)) return carried;
    if (step === null && firstStep >= 0) return '·';
    return against === null && index > opening ? '○' : '●';
  });
}

function countsOf(marks: string[]): [mark: string, meaning: string, count: string][] {
  const counts = new Map<string, number>();
  for (const mark of marks) counts.set(mark, (counts.get(mark) ?? 0) + 1);
  return Object.entries(MEANINGS)
    .filter(([mark]) => counts.has(mark))
    .map(([mark, meaning]) => [mark, meaning, formatNumber(counts.get(mark) ?? 0)]);
}

function prefixMarks(run: Run): string {
  const marks = marksOf(run, true);
  if (marks.length <= MOST_MARKS) return marks.join('');
  return countsOf(marks)
    .map(([mark, , count]) => count + mark)
    .join(' ');
}

/** A log's prefix column and its legend, on one line. */
export function describePrefixes(log: Run[]): string | undefined {
  const marks = log.flatMap((run, index) => marksOf(run, index === 0));
  if (!marks.length) return undefined;
  const counts = countsOf(marks);
  // The heading has counted the conversations, forks among them.
  const verdicts = counts.flatMap(([mark, meaning, count]) => (mark === '○' ? [] : `${meaning} ${count}`));
  if (marks.length > MOST_MARKS) return `prefix, by request: ${verdicts.join(', ')}`;
  return `prefix, by request: ${marks.join('')} (${counts.map(([mark, meaning]) => `${mark} ${meaning}`).join(', ')})`;
}

export function describeFoundAt(runs: Run[]): string | undefined {
  const places = [...new Set(runs.flatMap(({ found_at = [] }) => found_at))];
  return places.length ? `requests found at ${listed(places, 3)}` : undefined;
}

/** Explains the marks in a prefix column, unless every request kept its prefix. */
export function prefixLegend(column: Column): string | undefined {
  const used = Object.entries(MEANINGS).filter(([mark]) => column.some((cell) => cell.includes(mark)));
  return used.length > 1 ? used.map((entry) => entry.join(' ')).join('  ') : undefined;
}

function cachedShare(run: Run): string {
  const bill = coldBill(run);
  if (!bill) return usageCheckOf([run])?.reported ?? '';
  return bill.input ? `${run.coverage?.reads_at_most ? '≤' : ''}${formatShare(bill.read, bill.input)}` : '';
}

/** A target's conversation stands for many, and a recording was paid for once. */
function dollars(run: Run): string {
  const usd = coldBill(run)?.usd;
  return usd ? shortDollars(run.target === null ? usd : (1000 * usd) / coldConversations([run])) : '';
}

/** Where the providers' own figures are known, `cached` holds those and the prediction stands beside it. */
export function figureColumns(runs: Run[]): Column[] {
  return [
    ['cached', ...runs.map(cachedShare)],
    ['predicted', ...runs.map((run) => (run.bill && usageCheckOf([run])?.predicted) ?? '')],
    [runs[0]?.target === null ? 'input' : PER_1000, ...runs.map(dollars)],
  ].filter((column) => column.slice(1).some(Boolean));
}

export function figureLegend(columns: Column[]): string | undefined {
  const notes = [
    columns.some(([heading]) => heading === PER_1000) && `${PER_1000}: the input of 1,000 such conversations`,
    columns.flat().some((cell) => cell.startsWith('≤')) && '≤ at most, as the host often misses',
  ];
  return notes.filter(Boolean).join('; ') || undefined;
}

export function labelHeading(runs: Run[]): string {
  return runs[0]?.target === null ? 'recording' : 'target';
}

export function verdictColumns(runs: Run[]): [search: Column, prefix: Column] {
  return [
    ['search', ...runs.map(({ search }) => search)],
    ['prefix', ...runs.map(prefixMarks)],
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
