// Starts the agent with no shell, and sees to it that nothing it started outlives the run.
import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { pipeline, type Readable } from 'node:stream';
import type { Ending } from '../../check/rules/script-mismatch';
import { InputError } from '../../support/input-error';

export type Environment = Record<string, string | undefined>;

export interface ChildOptions {
  env: Environment;
  cwd?: string;
  /** Seconds. With none, there is no limit. */
  timeout?: number;
  signal?: AbortSignal;
  /** A file descriptor or a stream. By default it is this process's own. */
  stdin?: number | Readable;
}

export const STOP_SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP'] as const;
/** How long the agent has to clean up after SIGTERM. */
const GRACE_MS = 2000;
const WINDOWS = process.platform === 'win32';
const START_FAILURES: Record<string, string> = {
  ENOENT: 'no such program. It is started with no shell, so give the program and each argument as a word of its own',
  EACCES: 'permission denied. Name its interpreter first, as in "node agent.js"',
};

/** The agent's own process group, and any that a descendant made for itself. */
function groupsUnder(root: number): number[] {
  const listing = spawnSync('ps', ['-A', '-o', 'pid=,ppid=,pgid='], { encoding: 'utf8' }).stdout ?? '';
  const rows = listing.split('\n').map((line) => line.trim().split(/\s+/).map(Number) as [number, number, number]);
  const family = new Set([root]);
  for (const member of family) for (const [pid, parent] of rows) if (parent === member) family.add(pid);
  return [root, ...rows.flatMap(([pid, , group]) => (pid !== root && pid === group && family.has(pid) ? group : []))];
}

function signalGroups(groups: number[], signal: NodeJS.Signals): void {
  for (const group of groups) {
    try {
      if (WINDOWS) spawnSync('taskkill', ['/pid', `${group}`, '/t', '/f']);
      else process.kill(-group, signal);
    } catch {
      // The group has no process left.
    }
  }
}

export async function runChild(
  [program = '', ...args]: string[],
  { env, cwd, timeout, signal, stdin = 0 }: ChildOptions,
): Promise<Ending> {
  const cannotStart = ({ code = '', message }: NodeJS.ErrnoException): InputError =>
    new InputError(`Cannot start "${program}": ${START_FAILURES[code] ?? message}.`);
  let groups: number[] = [];
  let stopped: Ending | undefined;
  let grace: NodeJS.Timeout | undefined;
  const kill = (): void => signalGroups(groups, 'SIGKILL');

  function stop(ending: Ending): void {
    if (stopped) kill();
    else {
      stopped = ending;
      if (!WINDOWS) groups = groups.flatMap(groupsUnder);
      signalGroups(groups, 'SIGTERM');
      grace = setTimeout(kill, GRACE_MS);
    }
  }

  const interrupt = (): void => stop({ kind: 'interrupted' });
  const deadline = timeout && setTimeout(() => stop({ kind: 'timeout', seconds: timeout }), timeout * 1000);
  for (const name of STOP_SIGNALS) process.on(name, interrupt);
  process.on('exit', kill);
  signal?.addEventListener('abort', interrupt);
  try {
    // Standard output is the report's, so all that the agent prints goes to standard error.
    const child = spawn(program, args, {
      env,
      cwd,
      stdio: [typeof stdin === 'number' ? stdin : 'pipe', 2, 2],
      detached: !WINDOWS,
    });
    // An agent need not read its input to the end.
    if (typeof stdin !== 'number' && child.stdin) pipeline(stdin, child.stdin, () => {});
    groups = child.pid ? [child.pid] : [];
    if (signal?.aborted) interrupt();
    const [code, killedBy] = await once(child, 'exit');
    return stopped ?? { kind: 'exit', code, signal: killedBy };
  } catch (error) {
    throw cannotStart(error as NodeJS.ErrnoException);
  } finally {
    clearTimeout(deadline);
    clearTimeout(grace);
    for (const name of STOP_SIGNALS) process.off(name, interrupt);
    process.off('exit', kill);
    signal?.removeEventListener('abort', interrupt);
    // Windows may already have given the id of an ended process to another.
    if (!WINDOWS) kill();
  }
}
