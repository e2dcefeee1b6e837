// The sentences that the reports for people share.
import { pairsIn, type RequestRow, type Run, type ToolRow } from '../check/report';
import type { Finding } from '../check/rules/finding';
import type { Change, ComparedRuns, DiffReport, RunName, WordChange } from '../diff/report';
import { counted, formatNumber } from '../support/text';
import type { AnyReport } from './reporter';

// Terminal controls, direction overrides, and the `##[` or `##vso[` that CI runners obey anywhere in a log line.
// Written as ranges, since Unicode properties take time to compile.
const UNSAFE_IN_JSON = /[\x7f-\x9f\u2028-\u202e\u2066-\u2069\ufeff\ufffe\uffff]|#(?<=##)(?=(?:vso)?\[)/g;
/** What `JSON.stringify` would escape: the characters below a space, and half a surrogate pair. */
const UNPRINTABLE = /[^ -\ud7ff\ue000-\u{10ffff}]/gu;
const NAMED_ESCAPES: Record<string, string> = { '\n': '\\n', '\r': '\\r', '\t': '\\t' };

function spelled(character: string): string {
  return NAMED_ESCAPES[character] ?? `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`;
}

/** The escapes parse back to the same value. */
export function escapeUnsafeInJson(json: string): string {
  return json.replace(UNSAFE_IN_JSON, spelled);
}

export function escapeUnsafe(text: string): string {
  return escapeUnsafeInJson(text.replace(UNPRINTABLE, spelled));
}

/** GitHub's runner obeys a log line that starts with two colons, however it is indented. */
export function withoutCommand(line: string): string {
  return line.replace(/^(\s*)::/, '$1\\::');
}

/** One line of users' text that cannot steer a terminal, a page or a CI runner. */
export function visible(text: string): string {
  return withoutCommand(escapeUnsafe(text));
}

export function shorten(text: string, most: number): string {
  return text.length <= most ? text : `${text.slice(0, most - 1).replace(/[\ud800-\udbff]$/, '')}…`;
}

export function runLabel({ source, target }: RunName): string {
  return target ?? source;
}

export function describeCompared({ before, after }: ComparedRuns): string {
  const { source, target } = (after ?? before) as RunName;
  const part = (was: string | null | undefined, now: string | null): string | null =>
    was && now && was !== now ? `${was} → ${now}` : now;
  return [part(before?.source, source), part(before?.target, target)].filter(Boolean).join('  ');
}

/** The unified diffs of `--bodies`, as a patch would have them. */
export function bodyLines({ compared }: DiffReport): string[] {
  const heading = (sign: string, side: RunName | null, request: number): string =>
    `${sign} ${[side?.source, side?.target].filter(Boolean).join(' ')} request ${request}`;
  return compared.flatMap(({ before, after, bodies = [] }) =>
    bodies.flatMap((it) => [heading('---', before, it.before), heading('+++', after, it.after), ...it.lines]),
  );
}

export function findingTitle({ rule, cause }: Finding): string {
  return cause ? `${rule} (${cause})` : rule;
}

export function severityWord({ resolved, allowed, severity }: Finding & { resolved?: boolean }): string {
  return resolved ? 'resolved' : allowed ? 'allowed' : severity;
}

export function describeRequest({
  request,
  step_label,
  count = 1,
}: Pick<Finding, 'request' | 'step_label' | 'count'>): string {
  if (request === null) return '';
  const first = step_label ? `request ${request}, after "${step_label}"` : `request ${request}`;
  return count > 1 ? `${first}, and ${formatNumber(count - 1)} more` : first;
}

/** The two sides, unless they are lists of tool names that the message has already given. */
export function sidesOf(subject: Finding | Change): [sign: '-' | '+', text: string][] {
  const { before, after } = subject;
  if ('rule' in subject && (subject.cause === 'tool-added' || subject.cause === 'tool-removed')) return [];
  const side = (sign: '-' | '+', text: string | undefined): ['-' | '+', string][] =>
    text === undefined ? [] : [[sign, text || '(nothing)']];
  return [...side('-', before), ...side('+', after)];
}

/** In git's notation, which also reads without colour. */
export function markWords(words: WordChange[]): string {
  return words
    .map(({ change, text }) => (change === 'same' ? text : change === 'added' ? `{+${text}+}` : `[-${text}-]`))
    .join('');
}

function describeLoss({ lost, against }: Finding): string | undefined {
  if (!lost?.tokens) return undefined;
  const rounded = Number(lost.tokens.toPrecision(2));
  const share = `${Math.round(lost.share * 100)}% of request ${against}`;
  return `About ${counted(rounded, 'token')} (${share}) ${rounded === 1 ? 'is' : 'are'} billed in full again.`;
}

export function formatDollars(dollars: number): string {
  if (dollars < 0.01) return 'under $0.01';
  return `$${dollars < 100 ? dollars.toFixed(2) : formatNumber(dollars)}`;
}

function describeCost({ cost }: Finding): string | undefined {
  if (!cost) return undefined;
  // The tokens are estimated from bytes, so more than two digits would mislead.
  const dollars = Number(cost.usd_per_1000_conversations.toPrecision(2));
  const amount = dollars < 0.01 ? 'under $0.01' : `$${dollars < 10 ? dollars.toFixed(2) : formatNumber(dollars)}`;
  const prices = cost.source === 'scenario' ? "the scenario's" : cost.priced_as;
  return `Estimate: ${amount} per 1,000 conversations, at ${prices} prices.`;
}

function describeUsage(usage: RequestRow['usage']): string | undefined {
  if (usage?.cached_tokens === undefined) return undefined;
  return `The provider read ${formatNumber(usage.cached_tokens)} of ${counted(usage.input_tokens, 'token')} from its cache.`;
}

/** Sentences on what a finding costs. */
export function describeImpact(finding: Finding & Pick<RequestRow, 'usage'>): string[] {
  return [describeLoss(finding), describeCost(finding), describeUsage(finding.usage)].filter((it) => it !== undefined);
}

export function describeRemedy({ allowed, fix }: Finding): string | undefined {
  return allowed ? `Reason: ${allowed}` : fix && `Fix: ${fix}`;
}

export function describeAppearance({ declared, available }: ToolRow): string {
  if (!declared) return 'never sent';
  const callable = available ? `#${available.request} ${available.channel}` : 'never callable';
  if (available?.request === declared.request && available.channel === declared.channel) return callable;
  return `#${declared.request} ${declared.channel === 'tools_deferred' ? 'deferred' : 'declared'}, ${callable}`;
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

export function summarise(report: AnyReport): string {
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
