// Keeps the relays open for as long as a command runs, or with no command until the user stops it.
import type { Ending } from '../../check/rules/script-mismatch';
import { InputError } from '../../support/input-error';
import { type Environment, runChild, STOP_SIGNALS } from '../process/child';
import { URL_PLACEHOLDER } from '../transport/loopback';
import { dotenvBaseUrls } from './dotenv';
import { type Listener, type Relay, startRelay } from './relay';
import { parseUpstream, planUpstreams, withOrigin } from './upstreams';

export interface SessionOptions {
  /** An origin that gets every request, in place of the providers. */
  upstream?: string;
  /** The loopback port that leads to `upstream`. By default any free one. */
  port?: number;
  cwd?: string;
  /** Stands in for `process.env`. */
  env?: Environment;
  /** Stops the command, or the listening, as Ctrl-C does. */
  signal?: AbortSignal;
  /** With no command: the address to use as a base URL, once it is open. */
  onListening?(url: string): void;
}

function untilStopped(signal: AbortSignal | undefined): Promise<Ending> {
  return new Promise((resolve) => {
    function stop(): void {
      for (const name of STOP_SIGNALS) process.off(name, stop);
      signal?.removeEventListener('abort', stop);
      resolve({ kind: 'interrupted' });
    }
    for (const name of STOP_SIGNALS) process.on(name, stop);
    signal?.addEventListener('abort', stop);
    if (signal?.aborted) stop();
  });
}

/** The user's own, with base URLs that lead through loopback. */
export function recordedEnvironment(inherited: Environment, baseUrls: [name: string, local: URL][]): Environment {
  // Clients add a path that starts with a slash.
  const redirected = baseUrls.map(([name, { href }]) => [name, href.replace(/\/$/, '')]);
  const exempt = inherited.no_proxy ?? inherited.NO_PROXY;
  const noProxy = exempt === '*' ? exempt : [exempt, '127.0.0.1'].filter(Boolean).join(',');
  return { ...inherited, ...Object.fromEntries(redirected), NO_PROXY: noProxy, no_proxy: noProxy };
}

function checkedUpstream(command: string[], { upstream, port }: SessionOptions): URL | undefined {
  if (port !== undefined && !(Number.isInteger(port) && port >= 0 && port <= 0xffff))
    throw new InputError('The port must be a whole number, at most 65535.');
  if (upstream !== undefined) return parseUpstream(upstream);
  if (!command.length) throw new InputError('Give a command after "--", or an --upstream to listen for.');
  if (port !== undefined || command.some((word) => word.includes(URL_PLACEHOLDER)))
    throw new InputError(`--port and ${URL_PLACEHOLDER} stand for one address, so they need --upstream.`);
  return undefined;
}

export async function relayWhileRunning(
  command: string[],
  listener: Listener,
  options: SessionOptions,
): Promise<Ending> {
  const { port, cwd = '.', env = process.env, signal, onListening } = options;
  const upstream = checkedUpstream(command, options);
  const relays = new Map<string, Relay>();

  async function localUrl(url: URL): Promise<URL> {
    const relay = relays.get(url.origin) ?? (await startRelay(url, listener, port));
    relays.set(url.origin, relay);
    return withOrigin(url, relay.url);
  }

  try {
    const address = upstream && (await localUrl(upstream)).origin;
    if (address && !command.length) {
      const stopped = untilStopped(signal);
      onListening?.(address);
      return await stopped;
    }
    const { baseUrls, notices } = planUpstreams(env, upstream, dotenvBaseUrls(command, cwd, env));
    for (const notice of notices) listener.onNotice(notice);
    const local: [string, URL][] = [];
    for (const [name, url] of baseUrls) local.push([name, await localUrl(url)]);
    const words = address ? command.map((word) => word.replaceAll(URL_PLACEHOLDER, address)) : command;
    return await runChild(words, { env: { ...recordedEnvironment(env, local), WIRECHECK_URL: address }, cwd, signal });
  } finally {
    for (const relay of relays.values()) relay.close();
  }
}
