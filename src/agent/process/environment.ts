// The environment of an agent under a script: every base URL leads to loopback, and the only keys are dummies.
// Many programs choose a provider by the variables that they find, so a host's are set only if it is wanted.
import { hostNameIn, PROVIDERS, serviceNamed } from '../../providers';
import { agentProgramIn } from '../../providers/agent-programs';
import type { Host } from '../../providers/host';
import { HOSTS } from '../../providers/hosts';
import { InputError } from '../../support/input-error';
import { suggest } from '../../support/text';
import { pathPrefixOf } from '../transport/addresses';
import type { Environment } from './child';
import { withoutSecrets } from './secrets';

type Variable = [name: string, value: string];

const DUMMY_KEY = 'wirecheck-dummy-key';

const STAY_LOCAL = {
  NO_PROXY: '127.0.0.1,localhost',
  no_proxy: '127.0.0.1,localhost',
  // These upload traces to a fixed address.
  OPENAI_AGENTS_DISABLE_TRACING: '1',
  LANGSMITH_TRACING: 'false',
  LANGCHAIN_TRACING_V2: 'false',
};

export function hostNamed(provider: string): Host {
  if (!PROVIDERS.includes(provider))
    throw new InputError(`Unknown provider "${provider}". ${suggest(provider, PROVIDERS)}`);
  return serviceNamed(provider, '')?.host as Host;
}

/** What the user has said about the agent's provider, beside the environment. */
export interface Wishes {
  provider?: string;
  targetHosts: Host[];
  command: string[];
}

/** The hosts that get a dummy key. */
export function hostsToServe(inherited: Environment, { provider, targetHosts, command }: Wishes): Host[] {
  if (provider !== undefined) return [hostNamed(provider)];
  const setByUser = Object.keys(inherited).filter((name) => inherited[name]);
  const isWanted = (host: Host): boolean =>
    host.variables.common ||
    targetHosts.includes(host) ||
    setByUser.some((name) => host.variables.askedForBy?.test(name));
  // With a key for any other host, such a program would send its prompt to the real one.
  const followsOnly = agentProgramIn(command)?.followsOnly;
  return HOSTS.filter((host) => isWanted(host) && (followsOnly?.includes(host.name) ?? true));
}

/** Variables of the user's own naming, such as `LLM_BASE_URL`, that hold the address of a host's API. */
function ownBaseUrls(inherited: Environment, host: Host, url: string): Variable[] {
  const apiNames = Object.values(host.routes).map(({ baseUrl }) => hostNameIn(baseUrl));
  return Object.entries(inherited).flatMap(([name, value = '']): Variable[] =>
    apiNames.includes(hostNameIn(value)) ? [[name, value.replace(/^\w+:\/\/[^/]*/, url + pathPrefixOf(host))]] : [],
  );
}

function variablesFor(host: Host, isServed: boolean, inherited: Environment, url: string): Variable[] {
  const { baseUrls, keys, chosenByBaseUrl, required = {} } = host.variables;
  const addresses = Object.entries(baseUrls).map(
    ([name, path]): Variable => [name, isServed || !chosenByBaseUrl ? url + pathPrefixOf(host) + path : ''],
  );
  if (!isServed) return addresses;
  return [
    ...addresses,
    ...keys.map((name): Variable => [name, DUMMY_KEY]),
    ...Object.entries(required).filter(([name]) => !inherited[name]),
  ];
}

export function agentEnvironment(inherited: Environment, url: string, served: Host[]): Environment {
  const safe = withoutSecrets(inherited);
  const underOwnNames = HOSTS.flatMap((host) => ownBaseUrls(safe, host, url));
  const underUsualNames = HOSTS.flatMap((host) => variablesFor(host, served.includes(host), safe, url));
  return { ...safe, ...Object.fromEntries([...underOwnNames, ...underUsualNames]), ...STAY_LOCAL, WIRECHECK_URL: url };
}
