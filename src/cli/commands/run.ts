import type { Command } from 'commander';
import { run } from '../../api/run';
import type { RecordingOptions } from '../../sources/options';
import { checkingOptions, deliver, type ReportFlags, withRecordingOptions, withReportOptions } from '../reporting';

export function withLaunchOptions(command: Command): Command {
  return command
    .option('--timeout <seconds>', 'stop the agent after this long (default: 120)', Number)
    .option('--provider <name>', 'give only this provider a dummy key, such as anthropic or bedrock');
}

export function addRun(program: Command): void {
  const command = program
    .command('run')
    .description('run a real agent against a scripted provider on loopback, and check what it sent')
    .usage('[options] <scenario> -- <command...>')
    .argument('<scenario>', "the script of the model's turns")
    .argument('<command...>', 'the program that starts the agent, and its arguments; no shell is used')
    .addHelpText('after', "\nScripted calls run the agent's real tools.");
  withReportOptions(withRecordingOptions(withLaunchOptions(command))).action(
    async (
      scenario: string,
      agent: string[],
      flags: ReportFlags & RecordingOptions & { timeout?: number; provider?: string },
    ) => {
      const { timeout, provider, emit, snapshot, update } = flags;
      deliver(
        await run(scenario, agent, { ...checkingOptions(flags), timeout, provider, emit, snapshot, update }),
        flags,
      );
    },
  );
}
