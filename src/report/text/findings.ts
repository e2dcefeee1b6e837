import type { ChalkInstance } from 'chalk';
import type { Finding } from '../../check/rules/finding';
import type { Change } from '../../diff/report';
import { describePlace } from '../../support/input-error';
import { counted } from '../../support/text';
import { type Folded, fold, foldBriefly, type ShownFinding, worthShowing } from '../groups';
import { describeBriefly, describeImpact, describeOthers, describeRequests, describeScope } from '../impact';
import { shortDollars } from '../money';
import { describeRemedy, findingTitle, severityWord, sidesOf } from '../wording';
import { clip, clipStart, WIDTH, wrap, wrapParts } from './layout';

const COLORS = { error: 'red', warning: 'yellow', info: 'blue' } as const;
const MOST_GROUPS = 50;

export function sideLines(subject: Finding | Change, style: ChalkInstance): string[] {
  return sidesOf(subject).map(([sign, text]) =>
    (sign === '-' ? style.red : style.green)(`    ${sign} ${clip(text, WIDTH - 6)}`),
  );
}

export function moreLine(hidden: number, noun: string, plural?: string): string[] {
  return hidden > 0 ? [`  … and ${counted(hidden, noun, plural)}. --verbose shows them all.`] : [];
}

function inFull(group: Folded, above: Folded | undefined, style: ChalkInstance): string[] {
  const { first } = group;
  const { source, target, pointer, message, location } = first;
  const place = location?.line === undefined ? undefined : describePlace(location);
  const word = severityWord(first);
  const scope = describeScope(group);
  // A recording is named by its file, so its line goes in the heading.
  const label = target ?? (place && location?.file === source ? place : source);
  const where = scope.length ? scope : [clipStart(label, WIDTH - 4), describeRequests(group)];
  const dollars = group.usd ? shortDollars(group.usd) : '';
  const [title = '', ...heading] = wrapParts([dollars, `${word} ${findingTitle(first)}`, ...where], 2, 2);
  const at = scope.length ? [place ?? source, describeRequests(group)] : [place !== label && place];
  const footnote = at.some(Boolean) ? `At ${at.filter(Boolean).join(', ')}` : undefined;
  const remedy = describeRemedy(first);
  const repeated = above && describeRemedy(above.first) === remedy;
  const paragraph = (text: string | undefined): string[] => (text ? wrap(text, 4) : []);
  return [
    title.replace(word, style.bold[first.resolved ? 'green' : COLORS[first.severity]](word)),
    ...heading,
    ...paragraph(pointer ? `${pointer}  ${message}` : message),
    ...sideLines(first, style),
    ...describeImpact(group).flatMap(paragraph),
    ...paragraph(repeated ? remedy?.replace(/: .*/s, ': as above.') : remedy),
    ...[footnote, ...describeOthers(group)].flatMap(paragraph).map((line) => style.dim(line)),
  ];
}

function inBrief(group: Folded, style: ChalkInstance): string[] {
  const { first } = group;
  const text = `${severityWord(first)} ${findingTitle(first)}${describeBriefly(group)}`;
  return wrap(text, 2, 2).map((line) => style.dim(line));
}

/** What is harmless or allowed takes a line for each kind, unless the report is `verbose`. */
export function findingLines(findings: ShownFinding[], style: ChalkInstance, verbose: boolean): string[] {
  const isBrief = ({ severity }: ShownFinding): boolean => severity === 'info' && !verbose;
  const groups = fold(findings.filter((finding) => !isBrief(finding)));
  const brief = foldBriefly(findings.filter(isBrief));
  const shown = verbose ? groups : worthShowing(groups, MOST_GROUPS);
  const briefShown = brief.slice(0, MOST_GROUPS);
  const hidden = groups.length - shown.length + brief.length - briefShown.length;
  return [
    ...shown.map((group, index) => inFull(group, shown[index - 1], style)),
    briefShown.flatMap((group) => inBrief(group, style)),
    moreLine(hidden, 'more kind of finding', 'more kinds of finding'),
  ].flatMap((block) => (block.length ? ['', ...block] : []));
}
