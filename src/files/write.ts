import { closeSync, mkdirSync, openSync, realpathSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';
import { InputError } from '../support/input-error';
import { onFile, statOf } from './read';

/** The shell may have pointed one of these at a file, which is its own to truncate or to append to. */
const OPEN_STREAM = /^\/dev\/(stdout|stderr|fd\/\d+)$/;

/** Equal for two paths that lead to one file, through links too. */
function identityOf(path: string): string {
  const stats = statOf(path);
  return stats?.ino ? `${stats.dev}:${stats.ino}` : resolve(path);
}

/** Refuses an output that is also an input, or another output. */
export function checkOutputs(outputs: (string | undefined)[], inputs: string[]): void {
  const files = outputs.filter((path): path is string => path !== undefined && (statOf(path)?.isFile() ?? true));
  if (!files.length) return;
  const taken = new Map(inputs.map((path) => [identityOf(path), 'an input']));
  for (const file of files) {
    const role = taken.get(identityOf(file));
    if (role) throw new InputError(`this is also ${role}, so it will not be overwritten`, { file });
    taken.set(identityOf(file), 'another output');
  }
}

/** Written beside its place and then renamed into it, so that a failed write leaves the old file whole. */
export class AtomicFile {
  private readonly descriptor: number;
  private readonly place: string;
  /** Absent for a device or a pipe, such as /dev/stdout, which must not be replaced. */
  private readonly draft: string | undefined;
  private open = true;

  constructor(private readonly path: string) {
    const stats = statOf(path);
    this.place = stats?.isFile() ? realpathSync(path) : path;
    if (!stats || (stats.isFile() && !OPEN_STREAM.test(path)))
      this.draft = join(dirname(this.place), `.${basename(this.place).slice(0, 100)}.${process.pid}.tmp`);
    this.descriptor = onFile(path, () => {
      if (!stats) mkdirSync(dirname(path), { recursive: true });
      return openSync(this.draft ?? path, this.draft ? 'wx' : 'a', stats?.mode);
    });
  }

  write(content: string | Buffer): void {
    onFile(this.path, () => writeFileSync(this.descriptor, content));
  }

  commit(): void {
    this.close();
    const { draft } = this;
    if (draft) onFile(this.path, () => renameSync(draft, this.place));
  }

  /** Harmless after `commit`, so it suits a `finally`. */
  discard(): void {
    this.close();
    if (this.draft) rmSync(this.draft, { force: true });
  }

  private close(): void {
    if (this.open) onFile(this.path, () => closeSync(this.descriptor));
    this.open = false;
  }
}

export function writeAtomically(path: string, content: string | Buffer): void {
  const file = new AtomicFile(path);
  try {
    file.write(content);
    file.commit();
  } finally {
    file.discard();
  }
}
