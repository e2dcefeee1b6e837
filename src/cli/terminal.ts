import { fstatSync, writeSync } from 'node:fs';
import { clipStart } from '../report/text/layout';
import { visible } from '../report/wording';
import type { Progress } from '../sources/progress';

export const EXIT = { clean: 0, findings: 1, couldNotCheck: 2 } as const;

let streamsUsed = false;

function streamOf(name: 'stdout' | 'stderr'): NodeJS.WriteStream {
  streamsUsed = true;
  return process[name];
}

/** Skips the garbage collection and compiling that V8 has queued, unless a stream may still hold output. */
export function exitPromptly(): void {
  if (!streamsUsed) process.exit();
}

export function printError(message: string): void {
  streamOf('stderr').on('error', () => {});
  // Each line gets the prefix, so that none can start with a workflow command.
  for (const line of message.split('\n')) process.stderr.write(`wirecheck: ${visible(line)}\n`);
}

/** Node's stream and tty modules take longer to load than a small check takes, so a file or pipe does without them. */
export function isTerminal(descriptor: 1 | 2): boolean {
  return fstatSync(descriptor).isCharacterDevice() && process.getBuiltinModule('node:tty').isatty(descriptor);
}

function onOutputError({ code, message }: NodeJS.ErrnoException): void {
  // A reader such as `head` may leave early; the verdict stands.
  if (code === 'EPIPE') return;
  printError(`cannot write the output: ${message}`);
  process.exitCode = EXIT.couldNotCheck;
}

export function print(content: string | Buffer): void {
  let rest = Buffer.from(content);
  try {
    // A Windows console needs the stream, which converts to its encoding.
    while (rest.length && process.platform !== 'win32') rest = rest.subarray(writeSync(1, rest));
  } catch (error) {
    // A pipe that is full and does not block is left to the stream, which can wait for it.
    if ((error as NodeJS.ErrnoException).code !== 'EAGAIN') {
      onOutputError(error as NodeJS.ErrnoException);
      return;
    }
  }
  if (rest.length) streamOf('stdout').on('error', onOutputError).write(rest);
}

export function wantsColor(): boolean {
  const { NO_COLOR, FORCE_COLOR, TERM } = process.env;
  if (NO_COLOR) return false;
  if (FORCE_COLOR) return !['0', 'false'].includes(FORCE_COLOR);
  return (TERM ? TERM !== 'dumb' : process.platform === 'win32') && isTerminal(1);
}

const QUIET_MS = 500;
const REFRESH_MS = 100;

/** Shows progress on a terminal once the work has taken a noticeable time, and clears it at the end. */
export async function withProgress<T>(work: (onProgress: (progress: Progress) => void) => Promise<T>): Promise<T> {
  let due = Date.now() + QUIET_MS;
  let shown = false;
  try {
    return await work(({ file, done }) => {
      if (Date.now() < due) return;
      shown ||= isTerminal(2);
      due = shown ? Date.now() + REFRESH_MS : Number.POSITIVE_INFINITY;
      if (!shown) return;
      process.stderr.write(
        `\r\x1b[K${Math.floor(done * 100)}% ${clipStart(file, Math.max(10, process.stderr.columns - 8))}`,
      );
    });
  } finally {
    if (shown) streamOf('stderr').write('\r\x1b[K');
  }
}
