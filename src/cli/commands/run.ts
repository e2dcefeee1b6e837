import type { Command } from 'commander';
import type { LaunchOptions } from '../../agent/process/launch';
import { run } from '../../api/run';
import { disk } from '../../files/read';
import type { RequestOutputOptions } from '../../sources/options';
import { InputError } from '../../support/input-error';
import { checkingOptions, deliver, type ReportFlags, withReportOptions, withRequestOutputOptions } from '../reporting';

export function withLaunchOptions(command: Command): Command {
  return command
    .option('--timeout <seconds>', 'stop the agent after this long (default: 120)', Number)
    .option('--provider <name>', 'give only this provider a dummy key, such as anthropic or bedrock');
}

/** Commander drops the `--`, so the command is counted from the end. A shell may drop it too, after one scenario. */
function splitOperands(operands: string[]): { scenarios: string[]; command?: string[] } {
  const dashes = process.argv.indexOf('--');
  const isScenario = (path: string): boolean => /\.jsonc?$/i.test(path) || disk.kind(path) === 'folder';
  const firstWord =
    dashes < 0
      ? operands.findIndex((path, index) => index > 0 && !isScenario(path))
      : operands.length - (process.argv.length - dashes - 1);
  if (dashes < 0 && operands[0] && !isScenario(operands[0]) && !disk.kind(operands[0]))
    throw new InputError('no such file. If this is the agent\'s command, put "--" before it', { file: operands[0] });
  const command = firstWord < 0 ? [] : operands.slice(firstWord);
  return {
    scenarios: operands.slice(0, operands.length - command.length),
    command: command.length ? command : undefined,
  };
}

export function addRun(program: Command): void {
  const command = program
    .command('run')
    .description('run a real agent against a scripted provider on loopback, and check what it sent')
    .usage('[options] [scenario...] [-- <command...>]')
    .argument(
      '[scenario...]',
      "scripts of the model's turns, or folders of them; with none, every answer is plain text",
    )
    .option('--repeat <n>', 'start the command this many times (default: 1, or 2 with no scenario)', Number)
    .addHelpText(
      'after',
      [
        '',
        'The command after -- replaces a scenario\'s own "command". It is started with no shell, and {url} in it',
        "stands for the scripted provider's address. Scripted calls run the agent's real tools.",
      ].join('\n'),
    );
  withReportOptions(withRequestOutputOptions(withLaunchOptions(command))).action(
    async (operands: string[], flags: ReportFlags & RequestOutputOptions & LaunchOptions) => {
      const { scenarios, command: agent } = splitOperands(operands);
      const { timeout, provider, repeat, emit, snapshot, update } = flags;
      const options = { ...checkingOptions(flags), timeout, provider, repeat, emit, snapshot, update };
      deliver(await run(scenarios, agent, { ...options, replayInput: true }), flags);
    },
  );
}
