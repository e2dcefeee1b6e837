// Runs a command against a scripted provider on loopback, once or several times.
import { isatty } from 'node:tty';
import { type Ending, endedWell } from '../../check/rules/script-mismatch';
import { disk } from '../../files/read';
import { type Scenario, startsOf } from '../../scenario/scenario';
import { InputError } from '../../support/input-error';
import type { FinishedRun } from '../check-run';
import { ScriptedProvider } from '../script/provider';
import { URL_PLACEHOLDER } from '../transport/loopback';
import { listen } from '../transport/server';
import { type Environment, runChild } from './child';
import { agentEnvironment, hostsToServe } from './environment';
import { closeRun } from './no-request';
import { PipedInput } from './piped-input';

export interface LaunchOptions {
  /** Seconds until each start of the agent is stopped. The default is 120. */
  timeout?: number;
  cwd?: string;
  /** Stands in for `process.env`. Base URLs and credentials are replaced in it all the same. */
  env?: Environment;
  /** Only this provider gets a dummy key, named as in a target. */
  provider?: string;
  /** How many times to start the command. The default is the scenario's, or 1, or 2 where there are no steps. */
  repeat?: number;
  /** Gives each start the same piped input. That reads and closes this process's standard input. */
  replayInput?: boolean;
  /** Stops the agent, as Ctrl-C does. */
  signal?: AbortSignal;
}

/** A day. Timers overflow at 24 days, and then fire at once. */
const LONGEST_TIMEOUT = 86_400;
const MOST_STARTS = 100;

function checkLaunch(command: string[], starts: number, timeout: number, cwd: string | undefined): void {
  if (!command[0]) throw new InputError('Give the command that starts the agent, after "--".');
  if (!(timeout > 0 && timeout <= LONGEST_TIMEOUT))
    throw new InputError(`The timeout must be a number of seconds, above 0 and at most ${LONGEST_TIMEOUT}.`);
  if (!(Number.isInteger(starts) && starts >= 1 && starts <= MOST_STARTS))
    throw new InputError(`--repeat must be a whole number from 1 to ${MOST_STARTS}.`);
  if (cwd !== undefined && disk.kind(cwd) !== 'folder') throw new InputError('no such folder', { file: cwd });
}

/** Stops at the first start that fails. Throws if no request arrives. */
export async function launch(
  command: string[],
  provider: ScriptedProvider,
  options: LaunchOptions,
  input?: PipedInput,
): Promise<FinishedRun> {
  const { timeout = 120, cwd, env: inherited = process.env, signal } = options;
  const starts = startsOf(provider.scenario, options.repeat);
  checkLaunch(command, starts, timeout, cwd);
  const targetHosts = provider.scenario.targets.map(({ host }) => host);
  const hosts = hostsToServe(inherited, { provider: options.provider, targetHosts, command });
  const server = await listen((incoming) => provider.answer(incoming));
  const words = command.map((word) => word.replaceAll(URL_PLACEHOLDER, server.url));
  const child = { env: agentEnvironment(inherited, server.url, hosts), cwd, timeout, signal };
  const endings: Ending[] = [];
  let inFirstStart: number | undefined;
  try {
    do {
      provider.model.start = endings.length + 1;
      endings.push(await (input?.use((stdin) => runChild(words, { ...child, stdin })) ?? runChild(words, child)));
      inFirstStart ??= provider.received.length;
    } while (endings.length < starts && endings.every(endedWell) && provider.received.length);
  } finally {
    server.close();
  }
  closeRun(provider, { command, ending: endings[0] as Ending, inherited, hosts });
  return { provider, endings, inFirstStart };
}

/** Plays each scenario in turn: against `command`, or else against its own, from its folder. */
export async function* launchAll(
  scenarios: Scenario[],
  command: string[] | undefined,
  options: LaunchOptions,
): AsyncGenerator<FinishedRun> {
  const startsAgain = scenarios.length > 1 || scenarios.some((it) => startsOf(it, options.repeat) > 1);
  const input = options.replayInput && startsAgain && !isatty(0) ? new PipedInput() : undefined;
  try {
    for (const scenario of scenarios) {
      const cwd = command ? options.cwd : scenario.commandFolder;
      const run = await launch(
        command ?? scenario.command ?? [],
        new ScriptedProvider(scenario),
        { ...options, cwd },
        input,
      ).catch((error: unknown) => {
        const needsPlace = scenarios.length > 1 && error instanceof InputError;
        throw needsPlace ? new InputError(error.message, { file: scenario.source }) : error;
      });
      yield run;
      if (run.endings.some(({ kind }) => kind === 'interrupted')) return;
    }
  } finally {
    input?.close();
  }
}
