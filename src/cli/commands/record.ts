import type { Command } from 'commander';
import { record } from '../../api/record';
import type { Finding } from '../../check/rules/finding';
import { describeRequest, findingTitle } from '../../report/wording';
import { checkingOptions, deliver, type ReportFlags, withReportOptions } from '../reporting';
import { printError } from '../terminal';

interface RecordFlags extends ReportFlags {
  emit: string;
  upstream?: string;
  port?: number;
  scenario?: string;
}

export function addRecord(program: Command): void {
  const command = program
    .command('record')
    .description("pass a command's real traffic through to its providers, write it, and check it")
    .usage('--emit <file> [options] [-- <command...>]')
    .argument('[command...]', 'the program and its arguments; with none, listen until Ctrl-C')
    .requiredOption('--emit <file>', 'the new file for the requests and responses, as JSON Lines')
    .option('--upstream <url>', 'send every request to this origin instead, each with its own path')
    .option('--port <number>', 'the loopback port that leads to --upstream (default: any free one)', Number)
    .option('--scenario <file>', 'take capabilities, loader, expect and allow from a scenario')
    .addHelpText('after', '\nThe requests are real, and are billed. Keys pass through and are never written.');
  withReportOptions(command).action(async (words: string[], flags: RecordFlags) => {
    const { emit, upstream, port, scenario } = flags;
    function onFinding(finding: Finding): void {
      const heading = `${finding.severity} ${findingTitle(finding)} at ${describeRequest(finding)}`;
      if (finding.severity !== 'info') printError(`${heading}: ${finding.message}`);
    }
    const onListening = (url: string): void => printError(`Listening on ${url}. Ctrl-C stops it and gives the report.`);
    const options = { emit, upstream, port, scenario, onFinding, onListening, onNotice: printError };
    deliver(await record(words, { ...checkingOptions(flags), ...options }), flags);
  });
}
