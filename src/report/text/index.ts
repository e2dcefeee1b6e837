import { Chalk, type ChalkInstance } from 'chalk';
import type { Report, Run } from '../../checks/report';
import type { AnyReport, ReportOptions } from '../index';
import { findingsOf, summarise } from '../wording';
import { diffLines } from './diff';
import { findingLines } from './findings';
import { wrap } from './layout';
import { runDetails, runTable } from './runs';

/** With more runs than this, the table lists only those that need a look. */
const MOST_QUIET_RUNS = 40;

function checkLines({ runs }: Report, style: ChalkInstance, verbose: boolean): string[] {
  // Targets are listed under their source; recordings without targets share one table.
  const groups = new Map<string, Run[]>();
  for (const run of runs) {
    const title = run.target === null ? '' : run.origin ? `${run.source} (${run.origin})` : run.source;
    groups
      .set(title, groups.get(title) ?? [])
      .get(title)
      ?.push(run);
  }
  return [...groups].flatMap(([title, group]) => {
    const needsLook = group.filter(({ findings }) => findings.some(({ severity }) => severity !== 'info'));
    const listed = verbose || group.length <= MOST_QUIET_RUNS ? group : needsLook;
    return [
      ...wrap(title, 0, 2).map((line) => style.bold(line)),
      ...(listed.length ? runTable(listed, style) : []),
      ...(listed.length < group.length
        ? [`  ${style.green('✓')} ${group.length - listed.length} with nothing to report`]
        : []),
      ...(verbose ? group.flatMap((run) => runDetails(run, style)) : []),
      ...findingLines(findingsOf(group), group, style, verbose),
      '',
    ];
  });
}

export function textReport(report: AnyReport, { color = false, verbose = false }: ReportOptions): string {
  const style = new Chalk({ level: color ? 1 : 0 });
  const lines = 'changes' in report ? diffLines(report, style, verbose) : checkLines(report, style, verbose);
  const summary = wrap(summarise(report), 0, 2).map((line) => style.bold[report.ok ? 'green' : 'red'](line));
  return `${[...lines, ...summary].join('\n')}\n`;
}
