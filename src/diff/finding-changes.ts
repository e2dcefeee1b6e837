import type { Finding } from '../check/rules/finding';
import { ensure } from '../support/collections';
import type { DiffReport, RunFinding } from './report';
import type { Aligned, TracedRun } from './trace';

/** Only a side that has a scenario can have these. */
const NEEDS_SCENARIO = /^(gated-|expectation-|stale-)/;

export type FindingChanges = Pick<DiffReport, 'introduced' | 'resolved'>;

export function notableFindings({ run: { source, target, findings } }: TracedRun): RunFinding[] {
  return findings
    .filter(({ severity, allowed }) => severity !== 'info' || allowed)
    .map((finding) => ({ ...finding, source, target }));
}

/** Takes out of both lists the findings that `keyOf` matches up, one for one. */
function cancel<T>(before: T[], after: T[], keyOf: (finding: T, isBefore: boolean) => string): [T[], T[]] {
  const waiting = new Map<string, T[]>();
  for (const finding of before.toReversed()) ensure(waiting, keyOf(finding, true), () => []).push(finding);
  const introduced = after.filter((finding) => !waiting.get(keyOf(finding, false))?.pop());
  const left = new Set([...waiting.values()].flat());
  return [before.filter((finding) => left.has(finding)), introduced];
}

export function compareFindings(before: TracedRun, after: TracedRun, pairs: Aligned[]): FindingChanges {
  const evenly = !before.scenario === !after.scenario;
  const [old, fresh] = [before, after].map((side) =>
    notableFindings(side).filter(({ rule }) => evenly || !NEEDS_SCENARIO.test(rule)),
  ) as [RunFinding[], RunFinding[]];
  const renumbered = new Map(pairs.map(([a, b]) => [a.request.number, b.request.number]));
  // Numbers and ids in a message vary between runs. Without a scenario on both sides, so does what is allowed.
  const kindOf = ({ rule, cause, severity }: Finding): string => `${rule} ${cause} ${evenly && severity}`;
  const wordsOf = ({ rule, message }: Finding): string =>
    message.replace(rule.startsWith('gated') ? /\b\d+\b/g : /[\w-]*\d[\w,-]*/g, '');
  const inPlace = (finding: Finding, isBefore: boolean): string =>
    `${kindOf(finding)} ${isBefore ? (renumbered.get(finding.request as number) ?? null) : finding.request} ${finding.rule === 'prefix-break' ? '' : wordsOf(finding)}`;
  // A finding that merely moved to another request is neither new nor gone.
  const [resolved, introduced] = cancel(
    ...cancel(old, fresh, inPlace),
    (finding) => `${kindOf(finding)} ${wordsOf(finding)}`,
  );
  return { introduced, resolved };
}
