import type { Command } from 'commander';
import { check } from '../../api/check';
import { tuneForLargeLogs } from '../engine';
import { checkingOptions, deliver, type ReportFlags, withReportOptions } from '../reporting';
import { exitPromptly, withProgress } from '../terminal';

export function addCheck(program: Command): void {
  const command = program
    .command('check')
    .description('check recorded traffic: JSON Lines, JSON, HAR or VCR cassettes')
    .argument('<recording...>', 'files, folders, or - for standard input')
    .option('--scenario <file>', 'take capabilities, loader, expect and allow from a scenario')
    .option('--separately', 'keep every file apart, instead of joining logs in time order');
  withReportOptions(command).action(
    async (inputs: string[], flags: ReportFlags & { scenario?: string; separately?: boolean }) => {
      tuneForLargeLogs(inputs);
      const options = { ...checkingOptions(flags), scenario: flags.scenario, separately: flags.separately };
      deliver(await withProgress((onProgress) => check(inputs, { ...options, onProgress })), flags);
      exitPromptly();
    },
  );
}
