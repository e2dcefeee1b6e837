import { Chalk, type ChalkInstance } from 'chalk';
import type { Report, Unreadable } from '../../check/report';
import { describePlace } from '../../support/input-error';
import { findingsOf } from '../groups';
import { describeUnlisted, runsWorthListing } from '../overview';
import type { AnyReport, ReportOptions } from '../reporter';
import { type Section, sectionsOf } from '../sections';
import { summarise } from '../summary';
import { detailLines } from './details';
import { diffLines } from './diff';
import { findingLines, moreLine } from './findings';
import { wrap } from './layout';
import { logLines, moneyLines } from './log';
import { runTable } from './runs';

/** With more runs than this, the table lists only those that need a look. */
const MOST_QUIET_RUNS = 40;
const MOST_RUNS = 100;
const MOST_UNREADABLE = 10;

function overviewLines(section: Section, style: ChalkInstance, verbose: boolean): string[] {
  const { kind, title, runs } = section;
  if (kind === 'log') return logLines(section, style, verbose);
  const listed = verbose ? runs : runsWorthListing(runs, MOST_QUIET_RUNS, MOST_RUNS);
  const unlisted = describeUnlisted(runs, listed);
  return [
    ...(kind === 'targets' ? wrap(title, 0, 2).map((line) => style.bold(line)) : moneyLines(section, style)),
    ...runTable(listed, unlisted ? [`  … ${unlisted}`] : [], style),
  ];
}

function checkLines({ runs }: Report, style: ChalkInstance, verbose: boolean): string[] {
  return sectionsOf(runs).flatMap((section) => [
    ...overviewLines(section, style, verbose),
    ...(verbose ? detailLines(section.runs, style) : []),
    ...findingLines(findingsOf(section), style, verbose),
    '',
  ]);
}

function unreadableLines(unreadable: Unreadable[], style: ChalkInstance, verbose: boolean): string[] {
  if (!unreadable.length) return [];
  const shown = verbose ? unreadable : unreadable.slice(0, MOST_UNREADABLE);
  return [
    style.bold.red('Could not be read'),
    ...shown.flatMap((entry) => wrap(`${describePlace(entry)}: ${entry.message}`, 2, 2)),
    ...moreLine(unreadable.length - shown.length, 'more', 'more'),
    '',
  ];
}

export function textReport(report: AnyReport, { color = false, verbose = false }: ReportOptions): string {
  const style = new Chalk({ level: color ? 1 : 0 });
  const lines = 'changes' in report ? diffLines(report, style, verbose) : checkLines(report, style, verbose);
  const summary = wrap(summarise(report), 0, 2).map((line) => style.bold[report.ok ? 'green' : 'red'](line));
  return `${[...lines, ...unreadableLines(report.unreadable, style, verbose), ...summary].join('\n')}\n`;
}
