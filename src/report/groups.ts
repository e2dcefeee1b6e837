// How findings and changes are gathered for people. Each function takes time in proportion to its input.

import type { RequestRow, Run } from '../check/report';
import type { Severity } from '../check/rules/finding';
import type { Change, ComparedRuns, DiffReport, RunFinding, RunName } from '../diff/report';
import { groupBy, sumOf } from '../support/collections';
import { listed } from '../support/text';
import { type Agent, agentsOf, type Section } from './sections';
import { describeCompared, runLabel } from './wording';

export interface ShownFinding extends RunFinding, Pick<Run, 'stream'> {
  /** Its first request. */
  row?: RequestRow;
  /** Set in a log that has several agents. */
  ofAgent?: Agent;
  resolved?: boolean;
}

export interface Folded {
  first: ShownFinding;
  /** Like findings in other requests or runs. */
  others: ShownFinding[];
  /** What they cost in real traffic. A target's cost is only a rate, so it counts as none. */
  usd: number;
}

export function runKey({ source, target }: RunName): string {
  return `${source}\0${target ?? ''}`;
}

export function findingsOf({ kind, runs }: Section): ShownFinding[] {
  const agents = new Map((kind === 'log' ? agentsOf(runs) : []).map((it) => [it.agent as number | undefined, it]));
  return runs.flatMap(({ source, target, stream, requests, findings }) => {
    const wanted = new Set(findings.map(({ request }) => request));
    const rows = new Map<number | null, RequestRow>();
    if (wanted.size) for (const row of requests) if (wanted.has(row.request)) rows.set(row.request, row);
    return findings.map((finding) => {
      const ofAgent = agents.size > 1 ? agents.get(finding.agent) : undefined;
      return Object.assign({ source, target, stream, ofAgent, row: rows.get(finding.request) }, finding);
    });
  });
}

/** What is gone needs no fix and costs nothing. */
export function resolvedIn({ resolved }: DiffReport): ShownFinding[] {
  return resolved.map((finding) => ({ ...finding, resolved: true, fix: undefined, lost: undefined, cost: undefined }));
}

function describeRuns(runs: ComparedRuns[], all: ComparedRuns[]): string {
  const titles = runs.map(describeCompared);
  const names = runs.map(({ before, after }) => (after ?? before) as RunName);
  const [{ source }] = names as [RunName];
  if (runs.length === 1 || names.some((it) => it.source !== source)) return listed(titles);
  const ofSource = all.filter(({ before, after }) => (after ?? before)?.source === source);
  return `${source}  ${ofSource.length === runs.length ? `all ${runs.length} targets` : listed(names.map(runLabel))}`;
}

/** Under a title for each set of runs, so that a change that several share is listed once. */
export function changesByRun({ compared, changes }: DiffReport): [title: string, changes: Change[]][] {
  const runs = new Map(compared.map((it) => [runKey((it.after ?? it.before) as RunName), it]));
  // One run may have a change twice, and its second is the second of another run.
  const seen = new Map<string, number>();
  const alike = groupBy(changes, (change) => {
    const what = JSON.stringify([change.kind, change.message, change.before, change.after, change.words]);
    const times = (seen.get(runKey(change) + what) ?? 0) + 1;
    seen.set(runKey(change) + what, times);
    return `${times} ${what}`;
  });
  const sets = [...groupBy([...alike.values()], (same) => same.map(runKey).join('\n')).values()];
  return sets
    .sort(([a], [b]) => b.length - a.length)
    .map((shared) => {
      const own = shared[0].flatMap((change) => runs.get(runKey(change)) ?? []);
      return [own.length ? describeRuns(own, compared) : shared[0][0].source, shared.map(inCommon)];
    });
}

/** One edit of a line reaches every target, and every scenario that imports the file. */
export function changesByEdit(changes: Change[]): [Change, ...Change[]][] {
  const editOf = ({ kind, message, before, after, words, location, source }: Change): string =>
    JSON.stringify([kind, message, before, after, words, location ?? source]);
  return [...groupBy(changes, editOf).values()];
}

/** The first of like changes, without a place that holds only for it. */
function inCommon([first, ...others]: [Change, ...Change[]]): Change {
  const agree = (key: 'request' | 'pointer'): boolean => others.every((it) => it[key] === first[key]);
  return { ...first, request: agree('request') ? first.request : null, pointer: agree('pointer') ? first.pointer : '' };
}

const SEVERITIES: Severity[] = ['error', 'warning', 'info'];

export function foldedOf([first, ...others]: [ShownFinding, ...ShownFinding[]]): Folded {
  return { first, others, usd: sumOf([first, ...others], ({ target, cost }) => (target === null ? cost?.usd : 0)) };
}

/** Less than a cent does not put a warning above an error. */
export function notableDollars({ usd }: Folded): number {
  return usd >= 0.01 ? usd : 0;
}

/** Those whose figures add up. Recordings are all real traffic, but a target is an alternative to the others. */
export function summedIn({ first, others }: Folded): ShownFinding[] {
  const addsUp = (it: ShownFinding): boolean =>
    it.target === first.target && (it.target === null || it.source === first.source);
  return [first, ...others.filter(addsUp)];
}

/**
 * Groups like findings, in a log for each agent apart. The dearest come first, then the most severe, and those with
 * the same remedy stay next to each other.
 */
export function fold(findings: ShownFinding[]): Folded[] {
  const kinds = groupBy(findings, (it) => `${it.severity}\n${it.rule}\n${it.cause}\n${it.fix}\n${it.allowed}`);
  const likeness = ({ ofAgent, stream, subject, message }: ShownFinding): string =>
    `${ofAgent ? `${stream} ${ofAgent.agent}` : ''}\n${subject ?? message}`;
  const rank = ({ first }: Folded): number => SEVERITIES.indexOf(first.severity);
  return [...kinds.values()]
    .flatMap((kind) => [...groupBy(kind, likeness).values()].map(foldedOf))
    .sort((a, b) => notableDollars(b) - notableDollars(a) || rank(a) - rank(b) || b.usd - a.usd);
}

const MOST_LINES_FOR_A_CAUSE = 3;

/** Like `fold`, for a line each: agents go together, and allowed findings need only share their reason. */
export function foldBriefly(findings: ShownFinding[]): Folded[] {
  const groups = fold(
    findings.map((it) => ({
      ...it,
      ofAgent: undefined,
      ...(it.allowed && { message: it.allowed, subject: undefined, fix: undefined }),
    })),
  );
  const causes = groupBy(groups, ({ first }) => `${first.rule}\n${first.cause}\n${first.allowed}`);
  return [...causes.values()].flatMap((own) => {
    if (own.length <= MOST_LINES_FOR_A_CAUSE) return own;
    return foldedOf(own.flatMap(({ first, others }) => [first, ...others]) as [ShownFinding, ...ShownFinding[]]);
  });
}

/** At most `most` groups, in their order. An error, which fails the check, is never left out for a dearer warning. */
export function worthShowing(groups: Folded[], most: number): Folded[] {
  const errors = groups.filter(({ first }) => first.severity === 'error');
  const kept = new Set([...new Set([...errors.slice(0, most), ...groups.slice(0, most)])].slice(0, most));
  return groups.filter((group) => kept.has(group));
}
