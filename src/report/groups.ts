// How findings and changes are gathered for people. Each function takes time in proportion to its input.
import { basename } from 'node:path';
import type { RequestRow, Run } from '../check/report';
import type { Severity } from '../check/rules/finding';
import type { Change, DiffReport, RunFinding, RunName } from '../diff/report';
import { groupBy } from '../support/collections';
import { counted, listed } from '../support/text';
import { describeCompared } from './wording';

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

export function changesByRun({ compared, changes }: DiffReport): [title: string, changes: Change[]][] {
  const titles = new Map(compared.map((it) => [runKey((it.after ?? it.before) as RunName), describeCompared(it)]));
  return [...groupBy(changes, runKey)].map(([key, own]) => [titles.get(key) ?? own[0].source, own]);
}

/** A message without its numbers and call ids, which differ between like findings. */
function gist(message: string): string {
  return message
    .replace(/\b\w+(?= to | answers)/g, (word) => (word.includes('_') && /\d/.test(word) ? '' : word))
    .replace(/(?<![a-z_\d])\d[\d,]*/gi, '');
}

const SEVERITIES: Severity[] = ['error', 'warning', 'info'];

/** Groups like findings: the most severe first, and those with the same remedy next to each other. */
export function fold(findings: ShownFinding[]): Folded[] {
  const kinds = groupBy(findings, (it) => `${it.severity}\n${it.rule}\n${it.cause}\n${it.fix}\n${it.allowed}`);
  return [...kinds.values()]
    .sort(([a], [b]) => SEVERITIES.indexOf(a.severity) - SEVERITIES.indexOf(b.severity))
    .flatMap((kind) => [...groupBy(kind, ({ message }) => gist(message)).values()])
    .map((like) => ({ first: like[0], others: like.slice(1) }));
}

/** Like `fold`, for a line each: allowed findings need only share their reason. */
export function foldBriefly(findings: ShownFinding[]): Folded[] {
  return fold(findings.map((it) => (it.allowed ? { ...it, message: it.allowed, fix: undefined } : it)));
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
