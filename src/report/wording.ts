// The sentences and groupings that the reports for people share.
import { pairsIn, type Report, type RequestRow, type Run, type ToolRow } from '../checks/report';
import type { DiffReport, RunFinding, RunName } from '../diff/report';
import type { Finding, Severity } from '../rules/finding';
import { counted, formatNumber, listed } from '../wire/words';

/** Makes control characters and direction overrides visible, so that users' text cannot steer a terminal or a page. */
export function visible(text: string): string {
  const named: Record<string, string> = { '\n': '\\n', '\r': '\\r', '\t': '\\t' };
  return text.replace(
    /[\p{Cc}\p{Cs}\u2028\u2029\u202a-\u202e\u2066-\u2069\ufeff\ufffe\uffff]/gu,
    (character) => named[character] ?? `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`,
  );
}

export function runLabel({ source, target }: RunName): string {
  return target ?? source;
}

export function findingsOf(runs: Run[]): RunFinding[] {
  return runs.flatMap(({ source, target, findings }) => findings.map((finding) => ({ ...finding, source, target })));
}

export function findingTitle({ rule, cause }: Finding): string {
  return cause ? `${rule} (${cause})` : rule;
}

export function describeRequest({ request, step_label }: Pick<Finding, 'request' | 'step_label'>): string {
  if (request === null) return '';
  return step_label ? `request ${request}, after "${step_label}"` : `request ${request}`;
}

export function describeLoss({ lost, against }: Finding): string | undefined {
  if (!lost?.tokens) return undefined;
  const rounded = Number(lost.tokens.toPrecision(2));
  return `About ${counted(rounded, 'token')} (${Math.round(lost.share * 100)}% of request ${against}) are billed in full again.`;
}

export function describeUsage(usage: RequestRow['usage']): string | undefined {
  if (usage?.cached_tokens === undefined) return undefined;
  return `The provider read ${formatNumber(usage.cached_tokens)} of ${counted(usage.input_tokens, 'token')} from its cache.`;
}

export function describeAppearance({ declared, available }: ToolRow): string {
  if (!declared) return 'never sent';
  const callable = available ? `#${available.request} ${available.channel}` : 'never callable';
  if (available?.request === declared.request && available.channel === declared.channel) return callable;
  return `#${declared.request} ${declared.channel === 'tools_deferred' ? 'deferred' : 'declared'}, ${callable}`;
}

export interface Folded {
  first: RunFinding;
  /** Like findings in other requests or runs. */
  others: RunFinding[];
}

const SEVERITIES: Severity[] = ['error', 'warning', 'info'];

/** Groups like findings, the most severe first. */
export function fold(findings: RunFinding[]): Folded[] {
  const groups = new Map<string, Folded>();
  for (const finding of findings) {
    const { severity, rule, cause, message, fix, allowed } = finding;
    const key = [
      severity,
      rule,
      cause,
      message.replace(/(?<![a-z_])\d[\d,]*|\b\w*_\w*\d\w*(?= to | answers)/gi, ''),
      fix,
      allowed,
    ].join('\n');
    const group = groups.get(key);
    if (group) group.others.push(finding);
    else groups.set(key, { first: finding, others: [] });
  }
  return [...groups.values()].sort(
    (a, b) => SEVERITIES.indexOf(a.first.severity) - SEVERITIES.indexOf(b.first.severity),
  );
}

/** Where else a folded finding occurs, such as `Also in requests 3, 4; google:gemini-3 request 2.` */
export function describeOthers({ first, others }: Folded): string | undefined {
  const byRun = new Map<string, string[]>();
  for (const { source, target, request } of others) {
    const run = [source !== first.source && source, (source !== first.source || target !== first.target) && target]
      .filter(Boolean)
      .join(' ');
    const requests = byRun.get(run) ?? [];
    byRun.set(run, requests);
    if (request !== null) requests.push(`#${request}`);
  }
  const places = [...byRun].map(([run, requests]) => `${run} ${listed(requests, 8)}`.trim());
  const more = places.length > 7 ? `; and ${counted(places.length - 6, 'more run')}` : '';
  return others.length ? `Also: ${(more ? places.slice(0, 6) : places).join('; ')}${more}.` : undefined;
}

export function tally(findings: Finding[]): string {
  const count = (test: (finding: Finding) => unknown, noun: string, plural?: string): string | [] => {
    const found = findings.filter(test).length;
    return found ? counted(found, noun, plural) : [];
  };
  const errors = count(({ severity }) => severity === 'error', 'error');
  const rest = [
    count(({ severity }) => severity === 'warning', 'warning'),
    count(({ allowed }) => allowed, 'allowed', 'allowed'),
  ];
  return [errors.length ? errors : 'no errors', ...rest].flat().join(', ');
}

export function summarise(report: Report | DiffReport): string {
  const unreadable = report.unreadable.length
    ? [`${counted(report.unreadable.length, 'entry', 'entries')} could not be read`]
    : [];
  if ('changes' in report) {
    const { compared, changes, introduced, resolved } = report;
    const findings = [
      `${counted(introduced.length, 'finding')} introduced`,
      `${formatNumber(resolved.length)} resolved`,
    ];
    const outcome =
      changes.length + introduced.length + resolved.length
        ? [counted(changes.length, 'change'), ...findings]
        : ['no changes'];
    return `${counted(compared.length, 'run')} compared: ${[...outcome, ...unreadable].join(', ')}`;
  }
  const { runs, skipped_files } = report;
  const sum = (count: (run: Run) => number): number => runs.reduce((total, run) => total + count(run), 0);
  const skipped = [
    sum((run) => run.skipped) &&
      counted(
        sum((run) => run.skipped),
        'other entry',
        'other entries',
      ),
    skipped_files && counted(skipped_files, 'other file'),
  ].filter(Boolean);
  const work = [
    counted(runs.length, runs.every(({ target }) => target !== null) ? 'target' : 'recording'),
    counted(
      sum(({ requests }) => requests.length),
      'request',
    ),
    `${counted(sum(pairsIn), 'pair')} compared${skipped.length ? ` (${skipped.join(' and ')} skipped)` : ''}`,
  ];
  return `${work.join(', ')}: ${[tally(runs.flatMap(({ findings }) => findings)), ...unreadable].join(', ')}`;
}
