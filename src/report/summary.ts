// The last line of a report: what was covered, and what was found.
import { pairsIn, type Report, type Run } from '../check/report';
import type { Finding, Severity } from '../check/rules/finding';
import type { DiffReport } from '../diff/report';
import { sumOf } from '../support/collections';
import { counted, formatNumber, listed } from '../support/text';
import { changesByRun, type Folded, findingsOf, fold, resolvedIn } from './groups';
import type { AnyReport } from './reporter';
import { sectionsOf } from './sections';
import { visible } from './wording';

function countedIfAny(count: number, noun: string, plural?: string): string[] {
  return count ? [counted(count, noun, plural)] : [];
}

/** Like findings and changes are shown as one, so a count says how many the reader will see. */
function distinctAmong(count: number, distinct: number): string {
  return distinct < count ? ` (${formatNumber(distinct)} distinct)` : '';
}

/** `groups` are the findings as they are shown, where that matters. */
export function tally(findings: Finding[], groups?: Folded[]): string {
  const describe = (wanted: Severity): string | undefined => {
    const count = findings.filter(({ severity }) => severity === wanted).length;
    const distinct = groups?.filter(({ first }) => first.severity === wanted).length ?? count;
    return count ? counted(count, wanted) + distinctAmong(count, distinct) : undefined;
  };
  const allowed = countedIfAny(findings.filter((finding) => finding.allowed).length, 'allowed', 'allowed');
  return [describe('error') ?? 'no errors', describe('warning'), ...allowed].filter(Boolean).join(', ');
}

function summariseDiff(report: DiffReport): string {
  const { compared, changes, introduced, resolved, skipped_files, untracked_files } = report;
  const skipped = skipped_files ? ` (${counted(skipped_files, 'scenario')} with no targets skipped)` : '';
  const untracked = untracked_files ? `; not in git, so not compared: ${visible(listed(untracked_files))}` : '';
  const distinctChanges = sumOf(changesByRun(report), ([, shown]) => shown.length);
  const counts = [
    counted(changes.length, 'change') + distinctAmong(changes.length, distinctChanges),
    `${counted(introduced.length, 'finding')} introduced${distinctAmong(introduced.length, fold(introduced).length)}`,
    `${formatNumber(resolved.length)} resolved${distinctAmong(resolved.length, fold(resolvedIn(report)).length)}`,
  ];
  const isSame = !changes.length && !introduced.length && !resolved.length;
  return `${counted(compared.length, 'run')} compared${skipped}: ${isSame ? 'no changes' : counts.join(', ')}${untracked}`;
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
  const groups = sectionsOf(runs).flatMap((section) => fold(findingsOf(section)));
  const findings = runs.flatMap((run) => run.findings);
  return `${work.join(', ')}: ${tally(findings, groups)}`;
}

export function summarise(report: AnyReport): string {
  const summary = 'changes' in report ? summariseDiff(report) : summariseCheck(report);
  const { length } = report.unreadable;
  return length ? `${summary}, ${counted(length, 'entry', 'entries')} could not be read` : summary;
}
