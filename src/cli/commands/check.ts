import type { Command } from 'commander';
import { check } from '../../api/check';
import { tuneForRecordings } from '../engine';
import {
  bodyOption,
  checkingOptions,
  deliver,
  type ReportFlags,
  separatelyOption,
  withReportOptions,
} from '../reporting';
import { exitPromptly, withProgress } from '../terminal';

export function addCheck(program: Command): void {
  const command = program
    .command('check')
    .description('check recorded traffic: logs, traces, CSV, HAR or cassettes')
    .argument('<recording...>', 'files, folders, or - for standard input')
    .option('--scenario <file>', 'take capabilities, loader, expect and allow from a scenario')
    .addOption(bodyOption())
    .addOption(separatelyOption());
  withReportOptions(command).action(
    async (inputs: string[], flags: ReportFlags & { scenario?: string; separately?: boolean; body?: string }) => {
      const { scenario, separately, body } = flags;
      const options = { ...checkingOptions(flags), scenario, separately, body };
      tuneForRecordings();
      deliver(await withProgress((onProgress) => check(inputs, { ...options, onProgress })), flags);
      exitPromptly();
    },
  );
}
