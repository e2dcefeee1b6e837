// Runs a command against a loopback server for as long as the command lasts.

import { describeEnding, type Ending } from '../../check/rules/script-mismatch';
import { disk } from '../../files/read';
import type { Host } from '../../providers/host';
import { InputError } from '../../support/input-error';
import type { Incoming, Outgoing } from '../transport/exchange';
import { listen } from '../transport/server';
import { type Environment, runChild } from './child';
import { agentEnvironment, hostsToServe } from './environment';

export interface LaunchOptions {
  /** Seconds until the agent is stopped. The default is 120. */
  timeout?: number;
  cwd?: string;
  /** Stands in for `process.env`. Base URLs and credentials are replaced in it all the same. */
  env?: Environment;
  /** Only this provider gets a dummy key, named as in a target. */
  provider?: string;
  /** Stops the agent, as Ctrl-C does. */
  signal?: AbortSignal;
}

/** A day. Timers overflow at 24 days, and then fire at once. */
const LONGEST_TIMEOUT = 86_400;

export async function launch(
  command: string[],
  answer: (incoming: Incoming) => Outgoing,
  { timeout = 120, cwd, env = process.env, provider, signal }: LaunchOptions,
  targetHosts: Host[] = [],
): Promise<Ending> {
  if (!command[0]) throw new InputError('Give the command that starts the agent, after "--".');
  if (!(timeout > 0 && timeout <= LONGEST_TIMEOUT))
    throw new InputError(`The timeout must be a number of seconds, above 0 and at most ${LONGEST_TIMEOUT}.`);
  if (cwd !== undefined && disk.kind(cwd) !== 'folder') throw new InputError('no such folder', { file: cwd });
  const hosts = hostsToServe(env, provider, targetHosts);
  const server = await listen(answer);
  try {
    return await runChild(command, { env: agentEnvironment(env, server.url, hosts), cwd, timeout, signal });
  } finally {
    server.close();
  }
}

const HOW_TO_CONNECT = [
  'The agent must take its base URL from OPENAI_BASE_URL, ANTHROPIC_BASE_URL, GOOGLE_GEMINI_BASE_URL or AWS_ENDPOINT_URL_BEDROCK_RUNTIME.',
  'If its client reads none of them, or its code names a host, pass it the value of WIRECHECK_URL as the base URL.',
];

/** With no `ending`, the agent ran in this process. */
export function noRequestError(ending: Ending | undefined, refusals: Iterable<string>): InputError {
  const refused = [...refusals].slice(0, 5).map((reason) => `Refused: ${reason}`);
  const help = ending
    ? HOW_TO_CONNECT
    : ['Pass the scripted fetch as the client\'s "fetch" option, and await the agent.'];
  const headline = `No LLM request arrived.${ending ? ` ${describeEnding(ending)}` : ''}`;
  return new InputError([headline, ...(refused.length ? refused : help)].join('\n'));
}
