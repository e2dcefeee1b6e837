// How a change moves the bill of each run.

import type { ComparedRun, ComparedRuns, DiffReport } from '../diff/report';
import { sumOf } from '../support/collections';
import { formatShare, totalOf } from './money';
import { describeCompared, formatDollars, runLabel } from './wording';

function cachedShare({ bill }: ComparedRun): string | undefined {
  return bill?.input ? formatShare(bill.read, bill.input) : undefined;
}

function dollarsPer1000({ bill, conversations = 1 }: ComparedRun): string {
  return typeof bill?.usd === 'number' ? formatDollars((1000 * bill.usd) / (conversations || 1)) : 'no price';
}

const move = (was: string | undefined, now: string | undefined): string => (was === now ? `${now}` : `${was} → ${now}`);

function allOf(runs: (ComparedRun | null)[]): ComparedRun {
  const present = runs.filter((run) => run !== null);
  const { unpricedTokens, ...bill } = totalOf(present.flatMap((run) => run.bill ?? []));
  return {
    source: 'all recordings',
    target: null,
    requests: sumOf(present, ({ requests }) => requests),
    conversations: sumOf(present, ({ conversations }) => conversations),
    bill: { ...bill, usd: unpricedTokens ? null : bill.usd },
  };
}

/** Where a log is cut into files says nothing, and two logs are cut differently. So they are compared whole. */
function withLogsWhole(compared: ComparedRuns[]): ComparedRuns[] {
  if (!compared.some(({ before, after }) => before?.stream ?? after?.stream)) return compared;
  const isRecording = ({ before, after }: ComparedRuns): boolean => (after ?? before)?.target === null;
  const logs = compared.filter(isRecording);
  const whole = { before: allOf(logs.map(({ before }) => before)), after: allOf(logs.map(({ after }) => after)) };
  return [whole, ...compared.filter((pair) => !isRecording(pair))];
}

/** A line for each run whose figures moved, such as `openai:gpt-5.6  71% → 40% cached, $12.30 → $20.10`. */
export function billMoves({ compared }: DiffReport): string[] {
  const isOneSource = new Set(compared.map(({ after, before }) => (after ?? before)?.source)).size === 1;
  return withLogsWhole(compared).flatMap((pair) => {
    const { before, after } = pair;
    if (!before || !after) return [];
    const shares = [cachedShare(before), cachedShare(after)] as const;
    const dollars = [dollarsPer1000(before), dollarsPer1000(after)] as const;
    if (shares.includes(undefined) || (shares[0] === shares[1] && dollars[0] === dollars[1])) return [];
    const label = isOneSource && before.target === after.target ? runLabel(after) : describeCompared(pair);
    return `${label}  ${move(...shares)} cached, ${move(...dollars)}`;
  });
}

export function billHeading({ compared }: DiffReport): string {
  const isReported = compared.every(({ before, after }) =>
    [before, after].every((it) => !it || it.bill?.basis === 'reported'),
  );
  return `Input for 1,000 conversations${isReported ? '' : ' (predicted)'}`;
}
