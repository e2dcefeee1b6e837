import type { ChalkInstance } from 'chalk';
import type { Change, DiffReport, RunFinding, WordChange } from '../../diff/report';
import { billHeading, billMoves } from '../bill-moves';
import { changesByRun, resolvedIn } from '../groups';
import { bodyLines, describeRequest, markWords, visible } from '../wording';
import { findingLines, moreLine, sideLines } from './findings';
import { wrap, wrapParts } from './layout';

const MOST_CHANGES = 40;

function wordLines(words: WordChange[], style: ChalkInstance): string[] {
  // Painted as one text, since a marked stretch may run over several lines.
  return wrap(markWords(words), 4)
    .join('\n')
    .replace(/\[-.*?-\]|\{\+.*?\+\}/gs, (it) => (it.startsWith('[') ? style.red : style.green)(it))
    .split('\n');
}

function changeLines(change: Change, style: ChalkInstance): string[] {
  const { kind, message, pointer, words } = change;
  const place = [describeRequest(change), pointer].filter(Boolean).join(' ');
  const [first = '', ...rest] = wrapParts([`${kind}  ${message}`, place && `(${place})`], 2, 2);
  return [
    first.replace(kind, style.bold(kind)),
    ...rest,
    ...(words?.length ? wordLines(words, style) : sideLines(change, style)),
  ];
}

function paintedBySign(line: string, style: ChalkInstance): string {
  return line.startsWith('-') ? style.red(line) : line.startsWith('+') ? style.green(line) : line;
}

export function diffLines(report: DiffReport, style: ChalkInstance, verbose: boolean): string[] {
  const changes = changesByRun(report).flatMap(([title, own]) => {
    const shown = verbose ? own : own.slice(0, MOST_CHANGES);
    return [
      ...wrap(title, 0, 2).map((line) => style.bold(line)),
      ...shown.flatMap((change) => changeLines(change, style)),
      ...moreLine(own.length - shown.length, 'more change'),
      '',
    ];
  });
  const section = (title: string, findings: RunFinding[]): string[] =>
    findings.length ? [style.bold(title), ...findingLines(findings, style, verbose).slice(1), ''] : [];
  const moves = billMoves(report).flatMap((line) => wrap(line, 2, 2));
  const bills = moves.length ? [style.bold(billHeading(report)), ...moves, ''] : [];
  const bodies = bodyLines(report).map((line) => paintedBySign(visible(line), style));
  return [
    ...changes,
    ...(bodies.length ? [...bodies, ''] : []),
    ...bills,
    ...section('Introduced', report.introduced),
    ...section('Resolved', resolvedIn(report)),
  ];
}
