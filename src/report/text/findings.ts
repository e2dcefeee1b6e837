import type { ChalkInstance } from 'chalk';
import type { Run } from '../../checks/report';
import type { RunFinding } from '../../diff/report';
import { describePlace } from '../../wire/input-error';
import {
  describeLoss,
  describeOthers,
  describeRequest,
  describeUsage,
  type Folded,
  findingTitle,
  fold,
  runLabel,
} from '../wording';
import { clip, clipStart, WIDTH, wrap } from './layout';

const COLORS = { error: 'red', warning: 'yellow', info: 'blue' } as const;
const MOST_GROUPS = 50;

export function sideLines({ before, after }: { before?: string; after?: string }, style: ChalkInstance): string[] {
  const side = (sign: string, text: string | undefined, paint: ChalkInstance): string[] =>
    text === undefined ? [] : [paint(`    ${sign} ${clip(text || '(nothing)', WIDTH - 6)}`)];
  return [...side('-', before, style.red), ...side('+', after, style.green)];
}

function heading(finding: RunFinding, style: ChalkInstance): string[] {
  const word = finding.allowed ? 'allowed' : finding.severity;
  const label = clipStart(runLabel(finding), WIDTH - 4);
  const lines = wrap(
    [`${word} ${findingTitle(finding)}`, label, describeRequest(finding)].filter(Boolean).join('  '),
    2,
    2,
  );
  return lines.with(0, (lines[0] as string).replace(word, style.bold[COLORS[finding.severity]](word)));
}

function inFull(group: Folded, runs: Run[], style: ChalkInstance): string[] {
  const { first } = group;
  const { pointer, message, fix, allowed, location } = first;
  const run = runs.find(({ source, target }) => source === first.source && target === first.target);
  const usage = run?.requests.find(({ request }) => request === first.request)?.usage;
  const paragraph = (text: string | undefined | false): string[] => (text ? wrap(text, 4) : []);
  return [
    ...heading(first, style),
    ...paragraph(pointer ? `${pointer}  ${message}` : message),
    ...sideLines(first, style),
    ...paragraph(describeLoss(first)),
    ...paragraph(describeUsage(usage)),
    ...paragraph(allowed ? `Reason: ${allowed}` : fix && `Fix: ${fix}`),
    ...[
      ...paragraph(location?.line !== undefined && `At ${describePlace(location)}`),
      ...paragraph(describeOthers(group)),
    ].map((line) => style.dim(line)),
  ];
}

function inBrief({ first, others }: Folded, style: ChalkInstance): string[] {
  const count = others.length ? ` ×${others.length + 1}` : '';
  const text = first.allowed
    ? `allowed ${findingTitle(first)}${count}: ${first.allowed}`
    : `info ${findingTitle(first)}${count}: ${first.message}`;
  return wrap(text, 2, 2).map((line) => style.dim(line));
}

/** What is harmless or allowed takes a line for each kind, unless the report is `verbose`. */
export function findingLines(findings: RunFinding[], runs: Run[], style: ChalkInstance, verbose: boolean): string[] {
  const isBrief = ({ severity }: RunFinding): boolean => severity === 'info' && !verbose;
  const groups = fold(findings.filter((finding) => !isBrief(finding)));
  const brief = fold(findings.filter(isBrief).map((it) => (it.allowed ? { ...it, message: '', fix: undefined } : it)));
  const shown = verbose ? groups : groups.slice(0, MOST_GROUPS);
  return [
    ...shown.flatMap((group) => ['', ...inFull(group, runs, style)]),
    ...(shown.length < groups.length
      ? ['', `  … and ${groups.length - shown.length} more kinds of finding. --verbose shows them all.`]
      : []),
    ...(brief.length ? ['', ...brief.slice(0, MOST_GROUPS).flatMap((group) => inBrief(group, style))] : []),
  ];
}
