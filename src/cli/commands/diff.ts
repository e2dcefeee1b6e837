import type { Command } from 'commander';
import { type DiffOptions, diff, diffAgainst, diffTargets } from '../../api/diff';
import type { DiffReport } from '../../diff/report';
import { InputError } from '../../support/input-error';
import { tuneForRecordings } from '../engine';
import {
  bodyOption,
  checkingOptions,
  collect,
  deliver,
  type ReportFlags,
  separatelyOption,
  withReportOptions,
} from '../reporting';
import { withProgress } from '../terminal';

type DiffFlags = ReportFlags &
  Pick<DiffOptions, 'body' | 'separately' | 'bodies'> & { base?: string; target?: string[]; scenario?: string };

const FORMS = `diff takes one of three forms:
  wirecheck diff <before> <after>
  wirecheck diff --base <git-ref> <path...>
  wirecheck diff <scenario> --target A --target B`;

function compare(paths: string[], base: string | undefined, options: DiffOptions): Promise<DiffReport> {
  const [first = '', second = ''] = paths;
  const [from = '', to = ''] = options.targets ?? [];
  if (base !== undefined) return diffAgainst(base, paths, options);
  if (paths.length === 2) return diff(first, second, options);
  if (paths.length === 1 && options.targets?.length === 2) return diffTargets(first, from, to, options);
  throw new InputError(FORMS);
}

export function addDiff(program: Command): void {
  const command = program
    .command('diff')
    .description('show what changed on the wire, and which findings that brings or resolves')
    .argument('<path...>', 'scenarios, recordings, snapshots, or folders of them')
    .option('--base <git-ref>', 'read "before" from git')
    .option('--target <target>', 'the two targets to compare; with two sides, the targets to keep', collect)
    .option('--scenario <file>', 'for recordings: take capabilities, loader, expect and allow from a scenario')
    .addOption(bodyOption())
    .addOption(separatelyOption())
    .option('--bodies', 'also show a unified diff of the bodies')
    .addHelpText('after', `\n${FORMS}`);
  withReportOptions(command, 'any change').action(async (paths: string[], flags: DiffFlags) => {
    const options = {
      ...checkingOptions(flags),
      targets: flags.target,
      scenario: flags.scenario,
      body: flags.body,
      separately: flags.separately,
      bodies: flags.bodies,
    };
    tuneForRecordings();
    deliver(await withProgress((onProgress) => compare(paths, flags.base, { ...options, onProgress })), flags);
  });
}
