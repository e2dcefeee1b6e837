import type { Command } from 'commander';
import { simulate } from '../../api/simulate';
import type { RequestOutputOptions } from '../../sources/options';
import { tuneForScenarios } from '../engine';
import {
  checkingOptions,
  collect,
  deliver,
  type ReportFlags,
  withReportOptions,
  withRequestOutputOptions,
} from '../reporting';
import { exitPromptly } from '../terminal';

export function addSimulate(program: Command): void {
  const command = program
    .command('simulate')
    .description('replay scenarios for each target, and check the request bodies')
    .argument('<scenario...>', 'scenario files, or folders of *.scenario.json')
    .option('--target <target>', 'pick a listed target, or add one as provider:model (repeatable)', collect);
  withReportOptions(withRequestOutputOptions(command)).action(
    async (scenarios: string[], flags: ReportFlags & RequestOutputOptions & { target?: string[] }) => {
      tuneForScenarios(scenarios);
      const { target: targets, emit, snapshot, update } = flags;
      deliver(await simulate(scenarios, { ...checkingOptions(flags), targets, emit, snapshot, update }), flags);
      exitPromptly();
    },
  );
}
