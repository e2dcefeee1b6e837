import { Command, CommanderError } from 'commander';
import { version } from '../../package.json';
import { InputError } from '../support/input-error';
import { addCheck } from './commands/check';
import { addCost } from './commands/cost';
import { addDiff } from './commands/diff';
import { addExplain } from './commands/explain';
import { addInit } from './commands/init';
import { addRecord } from './commands/record';
import { addRun } from './commands/run';
import { addShow } from './commands/show';
import { addSimulate } from './commands/simulate';
import { addTargets } from './commands/targets';
import { EXIT, printError } from './terminal';

/** Only the command that is named is set up, unless help has to list them all. */
const COMMANDS: Record<string, (program: Command) => void> = {
  simulate: addSimulate,
  check: addCheck,
  run: addRun,
  record: addRecord,
  diff: addDiff,
  cost: addCost,
  show: addShow,
  init: addInit,
  targets: addTargets,
  explain: addExplain,
};

async function main(args: string[]): Promise<void> {
  const program = new Command('wirecheck')
    .description('Check, offline, that an LLM agent keeps its prompt cache and hides its gated tools.')
    .version(version)
    .addHelpText('after', '\nExit codes: 0 clean, 1 findings or differences, 2 could not check.')
    .exitOverride();
  const commands = Object.entries(COMMANDS);
  const named = commands.filter(([name]) => name === args[0]);
  for (const [, add] of named.length ? named : commands) add(program);
  await program.parseAsync(args, { from: 'user' });
}

main(process.argv.slice(2)).catch((error: unknown) => {
  if (error instanceof InputError) printError(error.message);
  else if (!(error instanceof CommanderError))
    printError(`internal error, please report it: ${error instanceof Error ? error.stack : error}`);
  process.exitCode = error instanceof CommanderError && error.exitCode === 0 ? EXIT.clean : EXIT.couldNotCheck;
});
