// The options and the last step that `simulate`, `check`, `run` and `diff` share.
import { type Command, InvalidArgumentError, Option } from 'commander';
import type { FailOn } from '../check/report';
import type { CostReport } from '../cost/report';
import { writeAtomically } from '../files/write';
import { type AnyReport, formatReport, REPORT_FORMATS, type ReportFormat } from '../report';
import type { CheckingOptions } from '../sources/options';
import { describePlace } from '../support/input-error';
import { EXIT, isTerminal, print, printError, wantsColor } from './terminal';

type Destination = [format: ReportFormat, file: string | undefined];

export interface ReportFlags {
  format: ReportFormat;
  output?: string;
  report?: Destination[];
  bytes?: boolean;
  redact?: boolean;
  verbose?: boolean;
  failOn?: FailOn;
}

export function collect(value: string, earlier: string[] = []): string[] {
  return [...earlier, value];
}

function collectDestination(value: string, earlier: Destination[] = []): Destination[] {
  const [, name, file] = /^([^=]*)=(.+)$/s.exec(value) ?? [];
  const format = REPORT_FORMATS.find((it) => it === name);
  if (!format)
    throw new InvalidArgumentError(`Write FORMAT=FILE, where FORMAT is one of ${REPORT_FORMATS.join(', ')}.`);
  return [...earlier, [format, file]];
}

export function withReportOptions(command: Command, failsOn = 'error'): Command {
  return command
    .addOption(new Option('--format <format>', 'format of the report').choices(REPORT_FORMATS).default('text'))
    .option('--output <file>', 'write the report to a file instead of standard output')
    .option('--report <format=file>', 'also write the report in another format (repeatable)', collectDestination)
    .option('--bytes', 'demand byte-identical prefixes, even where the provider ignores the difference')
    .option('--redact', 'leave prompt text out of the report')
    .option('--verbose', 'list every request and every finding in the text report')
    .addOption(
      new Option('--fail-on <severity>', `what makes the exit code 1 (default: ${failsOn})`).choices([
        'error',
        'warning',
      ]),
    );
}

export function separatelyOption(): Option {
  return new Option('--separately', 'keep every file apart, instead of joining logs in time order');
}

export function bodyOption(): Option {
  return new Option(
    '--body <pointer>',
    'where each record of a log holds its request, such as /llm/params (default: search)',
  );
}

export function withRequestOutputOptions(command: Command): Command {
  return command
    .option('--emit <file>', 'write every request as JSON Lines')
    .option('--snapshot <dir>', 'compare the requests with the snapshots in a folder')
    .option('--update', 'write the snapshots instead of comparing');
}

export function checkingOptions({ bytes, failOn, output, report = [] }: ReportFlags): CheckingOptions {
  return { bytes, failOn, outputs: [output, ...report.map(([, file]) => file)].filter((file) => file !== undefined) };
}

const MOST_UNREADABLE_SHOWN = 20;

/** Writes the report everywhere that it was asked for, and sets the exit code. */
export function deliver(
  report: AnyReport | CostReport,
  { format, output, report: further = [], redact, verbose }: ReportFlags,
): void {
  const { unreadable, ok } = report;
  process.exitCode = unreadable.length ? EXIT.couldNotCheck : ok ? EXIT.clean : EXIT.findings;
  for (const [name, file] of [[format, output], ...further] as Destination[]) {
    const text = formatReport(report, name, {
      redact,
      verbose,
      root: process.env.GITHUB_WORKSPACE,
      color: file === undefined && wantsColor(),
    });
    if (file === undefined) print(text);
    else writeAtomically(file, text);
  }
  // A text report of findings lists them itself, and a terminal would show them twice.
  const listsThem = format === 'text' && !('layouts' in report);
  if (unreadable.length && listsThem && output === undefined && isTerminal(1)) return;
  for (const entry of unreadable.slice(0, MOST_UNREADABLE_SHOWN))
    printError(`${describePlace(entry)}: ${entry.message}`);
  if (unreadable.length > MOST_UNREADABLE_SHOWN)
    printError(`and ${unreadable.length - MOST_UNREADABLE_SHOWN} more; --format json lists them`);
}
