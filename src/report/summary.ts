// The last line of a report: what was covered, and what was found.
import { pairsIn, type Report, type Run } from '../check/report';
import type { Finding } from '../check/rules/finding';
import type { DiffReport } from '../diff/report';
import { sumOf } from '../support/collections';
import { counted, formatNumber } from '../support/text';
import type { AnyReport } from './reporter';

function countedIfAny(count: number, noun: string, plural?: string): string[] {
  return count ? [counted(count, noun, plural)] : [];
}

export function tally(findings: Finding[]): string {
  const count = (test: (finding: Finding) => unknown): number => findings.filter(test).length;
  const [errors, warnings] = ['error', 'warning'].map((wanted) => count(({ severity }) => severity === wanted));
  const allowed = count((finding) => finding.allowed);
  return [
    errors ? counted(errors, 'error') : 'no errors',
    ...countedIfAny(warnings ?? 0, 'warning'),
    ...countedIfAny(allowed, 'allowed', 'allowed'),
  ].join(', ');
}

function summariseDiff({ compared, changes, introduced, resolved }: DiffReport): string {
  const findings = `${counted(introduced.length, 'finding')} introduced, ${formatNumber(resolved.length)} resolved`;
  const isSame = !changes.length && !introduced.length && !resolved.length;
  const outcome = isSame ? 'no changes' : `${counted(changes.length, 'change')}, ${findings}`;
  return `${counted(compared.length, 'run')} compared: ${outcome}`;
}

function summariseCheck({ runs, skipped_files }: Report): string {
  const sum = (count: (run: Run) => number | undefined): number => sumOf(runs, count);
  const requests = sum((run) => run.requests.length);
  const sharedStarts = sum(({ coverage }) => coverage?.shared_starts);
  const unlinked = sum(({ coverage }) => coverage?.unlinked);
  const otherEntries = sum(({ skipped }) => skipped);

  const compared = [counted(sum(pairsIn), 'pair'), ...countedIfAny(sharedStarts, 'shared start')];
  const skipped = [
    ...countedIfAny(otherEntries, 'other entry', 'other entries'),
    ...countedIfAny(skipped_files, 'other file'),
  ];
  const gaps = [
    unlinked && `${counted(unlinked, 'request')} could not be linked`,
    skipped.length && `${skipped.join(' and ')} skipped`,
  ].filter(Boolean);
  const work = [
    counted(runs.length, runs.every(({ target }) => target !== null) ? 'target' : 'recording'),
    counted(requests, 'request'),
    `${compared.join(' and ')} compared${gaps.length ? ` (${gaps.join('; ')})` : ''}`,
  ];
  return `${work.join(', ')}: ${tally(runs.flatMap(({ findings }) => findings))}`;
}

export function summarise(report: AnyReport): string {
  const summary = 'changes' in report ? summariseDiff(report) : summariseCheck(report);
  const { length } = report.unreadable;
  return length ? `${summary}, ${counted(length, 'entry', 'entries')} could not be read` : summary;
}
