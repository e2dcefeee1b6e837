import { isatty } from 'node:tty';
import type { Progress } from '../api/check';
import { clipStart } from '../report/text/layout';
import { visible } from '../report/wording';

export const EXIT = { clean: 0, findings: 1, couldNotCheck: 2 } as const;

export function printError(message: string): void {
  process.stderr.on('error', () => {});
  // Each line gets the prefix, so that none can start with a workflow command.
  for (const line of message.split('\n')) process.stderr.write(`wirecheck: ${visible(line)}\n`);
}

export function print(content: string | Buffer): void {
  process.stdout.on('error', ({ code, message }: NodeJS.ErrnoException) => {
    // A reader such as `head` may leave early; the verdict stands.
    if (code === 'EPIPE') return;
    printError(`cannot write the output: ${message}`);
    process.exitCode = EXIT.couldNotCheck;
  });
  process.stdout.write(content);
}

export function wantsColor(): boolean {
  const { NO_COLOR, FORCE_COLOR, TERM } = process.env;
  if (NO_COLOR) return false;
  return FORCE_COLOR ? !['0', 'false'].includes(FORCE_COLOR) : isatty(1) && TERM !== 'dumb';
}

const QUIET_MS = 500;
const REFRESH_MS = 100;

/** Shows progress on a terminal once the work has taken a noticeable time, and clears it at the end. */
export async function withProgress<T>(work: (onProgress?: (progress: Progress) => void) => Promise<T>): Promise<T> {
  if (!isatty(2)) return work();
  let due = Date.now() + QUIET_MS;
  let shown = false;
  try {
    return await work(({ file, done }) => {
      if (Date.now() < due) return;
      [due, shown] = [Date.now() + REFRESH_MS, true];
      process.stderr.write(
        `\r\x1b[K${Math.floor(done * 100)}% ${clipStart(file, Math.max(10, process.stderr.columns - 8))}`,
      );
    });
  } finally {
    if (shown) process.stderr.write('\r\x1b[K');
  }
}
