// The sentences that the reports for people share.
import { basename } from 'node:path';
import type { RequestRow, ToolRow } from '../check/report';
import type { Finding } from '../check/rules/finding';
import type { Change, ComparedRuns, DiffReport, RunName, WordChange } from '../diff/report';
import { formatNumber } from '../support/text';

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

export function formatDollars(dollars: number): string {
  if (dollars < 0.01) return dollars ? 'under $0.01' : '$0';
  return `$${dollars < 1000 ? dollars.toFixed(2) : formatNumber(dollars)}`;
}

export function describeRemedy({ allowed, fix }: Finding): string | undefined {
  return allowed ? `Reason: ${allowed}` : fix && `Fix: ${fix}`;
}

export function describePrefix({ prefix, against, against_source }: RequestRow): string {
  if (against === null) return prefix;
  return `${prefix} ${against_source ? `${basename(against_source)} ` : ''}#${against}`;
}

export function describeAppearance({ declared, available }: ToolRow): string {
  if (!declared) return 'never sent';
  const callable = available ? `#${available.request} ${available.channel}` : 'never callable';
  if (available?.request === declared.request && available.channel === declared.channel) return callable;
  return `#${declared.request} ${declared.channel === 'tools_deferred' ? 'deferred' : 'declared'}, ${callable}`;
}
