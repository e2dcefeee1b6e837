import { Command, CommanderError } from 'commander';
import { version } from '../../package.json';
import { InputError } from '../wire/input-error';
import { addCheck } from './commands/check';
import { addDiff } from './commands/diff';
import { addExplain } from './commands/explain';
import { addInit } from './commands/init';
import { addRun } from './commands/run';
import { addShow } from './commands/show';
import { addSimulate } from './commands/simulate';
import { addTargets } from './commands/targets';
import { EXIT, printError } from './terminal';

const program = new Command('wirecheck')
  .description('Check, offline, that an LLM agent keeps its prompt cache and hides its gated tools.')
  .version(version)
  .addHelpText('after', '\nExit codes: 0 clean, 1 findings or differences, 2 could not check.')
  .exitOverride();
for (const add of [addSimulate, addCheck, addRun, addDiff, addShow, addInit, addTargets, addExplain]) add(program);

program.parseAsync().catch((error: unknown) => {
  if (error instanceof InputError) printError(error.message);
  else if (!(error instanceof CommanderError))
    printError(`internal error, please report it: ${error instanceof Error ? error.stack : error}`);
  process.exitCode = error instanceof CommanderError && error.exitCode === 0 ? EXIT.clean : EXIT.couldNotCheck;
});
