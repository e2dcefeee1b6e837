// Decides, once and before anything is sent, which variables lead through the recorder and where each then leads.
// A request must end where it would have gone, since it carries a real key. Where that is in doubt, the variable is
// left alone and its traffic goes unrecorded.
import { hostAt } from '../../providers';
import type { Host } from '../../providers/host';
import { HOSTS, UNKNOWN_HOST } from '../../providers/hosts';
import { InputError } from '../../support/input-error';
import type { Environment } from '../process/child';
import type { DotenvBaseUrl } from './dotenv';

export interface Plan {
  /** For each variable to redirect, the base URL that its requests go on to. */
  baseUrls: Map<string, URL>;
  /** What the user should know of the rest. */
  notices: string[];
}

export const SIGNED_REQUESTS: string =
  "Bedrock's requests are signed for its own address, so they cannot be forwarded, and are not recorded. Use its invocation logs.";

function webUrl(text: string | undefined): URL | undefined {
  return text && /^https?:\/\/[^$]+$/i.test(text) && URL.canParse(text) ? new URL(text) : undefined;
}

/** Clients are used to a base URL that ends in `/v1`, which their own paths bring along. */
export function parseUpstream(text: string): URL {
  const url = webUrl(text);
  if (!url || url.username || url.search || !/^(\/v1)?\/?$/.test(url.pathname))
    throw new InputError(
      'The upstream must be an origin, such as http://127.0.0.1:8080. For a gateway with a path, set the base URL variable of your client instead.',
    );
  return url;
}

/** The provider's own address, in the form that clients expect of a variable that ends in `path`. */
function defaultUrl({ routes }: Host, path: string): URL {
  const base = new URL(Object.values(routes)[0]?.baseUrl as string);
  return path && base.pathname.endsWith(path) ? base : new URL(base.origin + path);
}

export function withOrigin(url: URL, { protocol, hostname, port }: URL): URL {
  return Object.assign(new URL(url), { protocol, hostname, port });
}

function baseUrlsOf(host: Host, env: Environment, upstream: URL | undefined): [string, URL | undefined][] {
  const { baseUrls, addressVaries, chosenByBaseUrl } = host.variables;
  const variables = Object.entries(baseUrls);
  // A client may prefer an unset variable to the one that the user set, and would then take a gateway's key elsewhere.
  const isSetByUser = variables.some(([name]) => env[name]);
  const takesDefault = upstream ? !chosenByBaseUrl : !isSetByUser && !addressVaries;
  return variables
    .filter(([name]) => env[name] || takesDefault)
    .map(([name, path]) => [name, env[name] ? webUrl(env[name]) : defaultUrl(host, path)]);
}

/** Variables of the user's own naming, such as `LLM_BASE_URL`, that hold a provider's address or the upstream's. */
function ownBaseUrls(env: Environment, upstream: URL | undefined): [string, URL][] {
  return Object.entries(env).flatMap(([name, value]): [string, URL][] => {
    const url = webUrl(value);
    const host = url ? hostAt(url.href) : UNKNOWN_HOST;
    const isApi = host !== UNKNOWN_HOST && !host.variables.signsRequests && url?.origin === defaultUrl(host, '').origin;
    return url && (isApi || url.origin === upstream?.origin) ? [[name, url]] : [];
  });
}

/** A variable that shows another host in use, whose client would follow `host`'s base URL if we set that. */
function rivalVariable(host: Host, env: Environment, inFiles: DotenvBaseUrl[]): string | undefined {
  if (Object.keys(host.variables.baseUrls).some((name) => env[name])) return undefined;
  return HOSTS.filter(({ variables }) => variables.prefersBaseUrlOf === host.name)
    .flatMap(({ variables }) => [...Object.keys(variables.baseUrls), ...variables.keys])
    .find((name) => env[name] || inFiles.some((it) => it.name === name));
}

/** A file that names the provider's own address changes nothing, whether it is loaded or not. */
function leadsElsewhere({ name, value }: DotenvBaseUrl, host: Host): boolean {
  const path = host.variables.baseUrls[name];
  return path !== undefined && (host.variables.addressVaries || webUrl(value)?.href !== defaultUrl(host, path).href);
}

/** Why a host's variables must be left alone, if they must. */
function doubtAbout(host: Host, env: Environment, inFiles: DotenvBaseUrl[]): string | undefined {
  const names = Object.keys(host.variables.baseUrls);
  const inFile = inFiles.findLast((it) => leadsElsewhere(it, host));
  if (inFile)
    return `${inFile.file} sets ${inFile.name}, and the command may or may not load it, so that provider is not recorded. Set the variable yourself to record it.`;
  const rival = rivalVariable(host, env, inFiles);
  return (
    rival &&
    `${rival} is set, and its client would follow ${names[0]} too. So ${host.name} is recorded only if you set that yourself.`
  );
}

/** `inFiles` are the unset variables that the command may set by itself. */
export function planUpstreams(own: Environment, upstream?: URL, inFiles: DotenvBaseUrl[] = []): Plan {
  // With an upstream, a file decides only the path.
  const urls = inFiles.filter(({ value }) => webUrl(value)).map(({ name, value }) => [name, value]);
  const env = upstream ? { ...own, ...Object.fromEntries(urls) } : own;
  const plan: Plan = { baseUrls: new Map(), notices: [] };
  const forwardable = HOSTS.filter(({ variables }) => !variables.signsRequests);
  const usual = forwardable.flatMap((host) => {
    const doubt = upstream ? undefined : doubtAbout(host, env, inFiles);
    if (doubt) plan.notices.push(doubt);
    return doubt ? [] : baseUrlsOf(host, env, upstream);
  });
  for (const [name, url] of [...ownBaseUrls(env, upstream), ...usual]) {
    if (url) plan.baseUrls.set(name, upstream ? withOrigin(url, upstream) : url);
    else plan.notices.push(`${name} is not an http or https URL, so it is left alone and not recorded.`);
  }
  const isSet = (pattern: RegExp | undefined): boolean =>
    Object.keys(env).some((name) => env[name] && pattern?.test(name));
  if (HOSTS.some(({ variables }) => variables.signsRequests && isSet(variables.askedForBy)))
    plan.notices.push(SIGNED_REQUESTS);
  if (isSet(/^(https|all)_proxy$/i))
    plan.notices.push('Recorded requests go straight to their upstream, and not through the proxy that is set.');
  return plan;
}
