// Says why no request may have arrived, and how to connect the agent.
import { describeEnding, type Ending } from '../../check/rules/script-mismatch';
import { agentProgramIn } from '../../providers/agent-programs';
import type { Host } from '../../providers/host';
import { HOSTS } from '../../providers/hosts';
import { InputError } from '../../support/input-error';
import type { ScriptedProvider } from '../script/provider';
import type { Environment } from './child';

interface Attempt {
  command: string[];
  ending: Ending;
  inherited: Environment;
  /** Those that got a dummy key. */
  hosts: Host[];
}

const MOST_REFUSALS_SHOWN = 5;

function howToConnect({ command, inherited, hosts }: Attempt): string[] {
  const program = agentProgramIn(command);
  if (program) return [`To connect ${program.name}:`, ...program.recipe.map((line) => `  ${line}`)];
  const baseUrls = hosts.flatMap(({ variables }) => Object.keys(variables.baseUrls).slice(0, 1));
  const withheld = HOSTS.find((host) => !hosts.includes(host) && host.variables.keys.some((key) => inherited[key]));
  return [
    `The agent must take its base URL from ${baseUrls.join(' or ') || 'WIRECHECK_URL'}.`,
    'If its client reads no such variable, or its code names a host, pass it WIRECHECK_URL, or {url} in an argument.',
    `Other providers get no key. Name yours, as in --provider ${withheld?.name ?? 'bedrock'}.`,
  ];
}

/** Ends a run, and throws if there is nothing to check. With no `attempt`, the agent ran in this process. */
export function closeRun(provider: ScriptedProvider, attempt?: Attempt): void {
  provider.close();
  if (provider.fault) throw provider.fault;
  if (provider.received.some(({ prompt }) => prompt)) return;
  const refused = [
    ...(provider.triedWebSocket ? ['A WebSocket. Have the client use HTTP.'] : []),
    ...provider.refusals.keys(),
  ].slice(0, MOST_REFUSALS_SHOWN);
  const help = attempt
    ? howToConnect(attempt)
    : ['Pass the scripted fetch as the client\'s "fetch" option, and await the agent.'];
  const headline = `No LLM request arrived.${attempt ? ` ${describeEnding(attempt.ending)}` : ''}`;
  throw new InputError([headline, ...(refused.length ? refused.map((it) => `Refused: ${it}`) : help)].join('\n'));
}
