import { type Command, Option } from 'commander';
import { type CostOptions, cost } from '../../api/cost';
import { COST_FORMATS } from '../../report/cost';
import { tuneForRecordings } from '../engine';
import { bodyOption, checkingOptions, collect, deliver, type ReportFlags, separatelyOption } from '../reporting';
import { exitPromptly, withProgress } from '../terminal';

type CostFlags = ReportFlags & Pick<CostOptions, 'scenario' | 'body' | 'separately'> & { target?: string[] };

export function addCost(program: Command): void {
  program
    .command('cost')
    .description('price other layouts of a scenario or of recorded traffic, and say which to use')
    .argument('<input...>', 'scenarios or recordings: files, folders, or - for standard input')
    .option('--target <target>', 'scenarios: pick a listed target, or add one as provider:model (repeatable)', collect)
    .option('--scenario <file>', 'recordings: take prices from a scenario')
    .addOption(bodyOption())
    .addOption(separatelyOption())
    .addOption(new Option('--format <format>', 'format of the report').choices(COST_FORMATS).default('text'))
    .option('--output <file>', 'write the report to a file instead of standard output')
    .option('--verbose', 'list every agent, and how to get every layout')
    .action(async (inputs: string[], flags: CostFlags) => {
      const { target: targets, scenario, body, separately } = flags;
      const options = { ...checkingOptions(flags), targets, scenario, body, separately };
      tuneForRecordings();
      deliver(await withProgress((onProgress) => cost(inputs, { ...options, onProgress })), flags);
      exitPromptly();
    });
}
