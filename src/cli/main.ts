import { Command, CommanderError } from 'commander';
import { version } from '../../package.json';
import { InputError } from '../support/input-error';
import { EXIT, printError } from './terminal';

/** Loaded on demand, so that a command pays only for its own start-up. */
const COMMANDS: Record<string, () => Promise<(program: Command) => void>> = {
  simulate: async () => (await import('./commands/simulate')).addSimulate,
  check: async () => (await import('./commands/check')).addCheck,
  run: async () => (await import('./commands/run')).addRun,
  record: async () => (await import('./commands/record')).addRecord,
  diff: async () => (await import('./commands/diff')).addDiff,
  cost: async () => (await import('./commands/cost')).addCost,
  show: async () => (await import('./commands/show')).addShow,
  init: async () => (await import('./commands/init')).addInit,
  targets: async () => (await import('./commands/targets')).addTargets,
  explain: async () => (await import('./commands/explain')).addExplain,
};

async function main(args: string[]): Promise<void> {
  const program = new Command('wirecheck')
    .description('Check, offline, that an LLM agent keeps its prompt cache and hides its gated tools.')
    .version(version)
    .addHelpText('after', '\nExit codes: 0 clean, 1 findings or differences, 2 could not check.')
    .exitOverride();
  const commands = Object.entries(COMMANDS);
  const named = commands.filter(([name]) => name === args[0]);
  for (const [, load] of named.length ? named : commands) (await load())(program);
  await program.parseAsync(args, { from: 'user' });
}

main(process.argv.slice(2)).catch((error: unknown) => {
  if (error instanceof InputError) printError(error.message);
  else if (!(error instanceof CommanderError))
    printError(`internal error, please report it: ${error instanceof Error ? error.stack : error}`);
  process.exitCode = error instanceof CommanderError && error.exitCode === 0 ? EXIT.clean : EXIT.couldNotCheck;
});
