// How a change moves the bill of each run.

import type { ComparedRun, DiffReport } from '../diff/report';
import { formatShare } from './money';
import { describeCompared, formatDollars, runLabel } from './wording';

function cachedShare({ bill }: ComparedRun): string | undefined {
  return bill?.input ? formatShare(bill.read, bill.input) : undefined;
}

function dollarsPer1000({ bill, conversations = 1 }: ComparedRun): string {
  return typeof bill?.usd === 'number' ? formatDollars((1000 * bill.usd) / conversations) : 'no price';
}

const move = (was: string | undefined, now: string | undefined): string => (was === now ? `${now}` : `${was} → ${now}`);

/** A line for each run whose figures moved, such as `openai:gpt-5.6  71% → 40% cached, $12.30 → $20.10`. */
export function billMoves({ compared }: DiffReport): string[] {
  const isOneSource = new Set(compared.map(({ after, before }) => (after ?? before)?.source)).size === 1;
  return compared.flatMap((pair) => {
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
