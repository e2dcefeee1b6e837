// How findings and changes are gathered for people. Each function takes time in proportion to its input.
import { basename } from 'node:path';
import type { RequestRow, Run } from '../check/report';
import type { Severity } from '../check/rules/finding';
import type { Change, ComparedRuns, DiffReport, RunFinding, RunName } from '../diff/report';
import { groupBy } from '../support/collections';
import { counted, listed } from '../support/text';
import { describeCompared, runLabel } from './wording';

/** A finding, with what the provider reported for its request. */
export type ShownFinding = RunFinding & Pick<RequestRow, 'usage'> & { resolved?: boolean };

export interface Folded {
  first: ShownFinding;
  /** Like findings in other requests or runs. */
  others: ShownFinding[];
}

export function runKey({ source, target }: RunName): string {
  return `${source}\0${target ?? ''}`;
}

/** Targets are listed under their source. Recordings without targets share the title ''. */
export function bySource(runs: Run[]): [title: string, runs: Run[]][] {
  return [
    ...groupBy(runs, ({ source, origin, target }) =>
      target === null ? '' : origin ? `${source} (${origin})` : source,
    ),
  ];
}

export function findingsOf(runs: Run[]): ShownFinding[] {
  return runs.flatMap(({ source, target, requests, findings }) => {
    const usages = new Map<number | null, RequestRow['usage']>();
    if (findings.length) for (const { request, usage } of requests) if (usage) usages.set(request, usage);
    return findings.map((finding) => Object.assign({ source, target, usage: usages.get(finding.request) }, finding));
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

/** The first of like changes, without a place that holds only for it. */
function inCommon([first, ...others]: [Change, ...Change[]]): Change {
  const agree = (key: 'request' | 'pointer'): boolean => others.every((it) => it[key] === first[key]);
  return { ...first, request: agree('request') ? first.request : null, pointer: agree('pointer') ? first.pointer : '' };
}

const SEVERITIES: Severity[] = ['error', 'warning', 'info'];

/** Groups like findings: the most severe first, and those with the same remedy next to each other. */
export function fold(findings: ShownFinding[]): Folded[] {
  const kinds = groupBy(findings, (it) => `${it.severity}\n${it.rule}\n${it.cause}\n${it.fix}\n${it.allowed}`);
  return [...kinds.values()]
    .sort(([a], [b]) => SEVERITIES.indexOf(a.severity) - SEVERITIES.indexOf(b.severity))
    .flatMap((kind) => [...groupBy(kind, ({ subject, message }) => subject ?? message).values()])
    .map((like) => ({ first: like[0], others: like.slice(1) }));
}

/** Like `fold`, for a line each: allowed findings need only share their reason. */
export function foldBriefly(findings: ShownFinding[]): Folded[] {
  return fold(
    findings.map((it) => (it.allowed ? { ...it, message: it.allowed, subject: undefined, fix: undefined } : it)),
  );
}

/** How many requests like findings stand for. */
export function timesOf({ first, others }: Folded): number {
  return others.reduce((sum, { count = 1 }) => sum + count, first.count ?? 1);
}

const MOST_OTHER_RUNS = 6;

/** Where else a folded finding occurs, such as `Also: #3, #4; google:gemini-3 #2.` */
export function describeOthers({ first, others }: Folded): string | undefined {
  if (!others.length) return undefined;
  const runs = [...groupBy(others, runKey).values()];
  const places = runs.slice(0, MOST_OTHER_RUNS).map((own) => {
    const [{ source, target }] = own;
    const requests = own.flatMap(({ request }) => (request === null ? [] : `#${request}`));
    const elsewhere = source !== first.source;
    const parts = [
      elsewhere && basename(source),
      (elsewhere || target !== first.target) && target,
      listed(requests, 8),
    ];
    return parts.filter(Boolean).join(' ') || `${counted(own.length, 'more time')}`;
  });
  const more = runs.length > places.length ? `; and ${counted(runs.length - places.length, 'more run')}` : '';
  return `Also: ${places.join('; ')}${more}.`;
}
