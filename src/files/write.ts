// Outputs are written whole or not at all, so a failure or Ctrl-C leaves the old file as it was and nothing beside it.
import {
  closeSync,
  existsSync,
  fstatSync,
  mkdirSync,
  openSync,
  readSync,
  realpathSync,
  renameSync,
  rmSync,
  type Stats,
  writeFileSync,
} from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';
import { InputError } from '../support/input-error';
import { MIB } from '../support/limits';
import { onFile, statOf } from './read';
import { valuableIn } from './valuable';

/** The shell may have pointed one of these at a file, which is its own to truncate or to append to. */
const OPEN_STREAM = /^\/dev\/(stdout|stderr|fd\/\d+)$/;

type Content = string | Buffer;

/** A device or a pipe, such as /dev/stdout, is written to and never replaced. */
function isStream(path: string): boolean {
  const stats = statOf(path);
  return stats !== undefined && (!stats.isFile() || OPEN_STREAM.test(path));
}

/** Opens a hidden file beside `path`, or beside the file that it links to. */
function openDraft(path: string): { draft: string; place: string; descriptor: number } {
  const stats = statOf(path);
  if (!stats) mkdirSync(dirname(path), { recursive: true });
  const place = stats ? realpathSync(path) : path;
  const draft = join(dirname(place), `.${basename(place).slice(0, 100)}.${process.pid}.tmp`);
  return { draft, place, descriptor: openSync(draft, 'wx+', stats?.mode) };
}

function replaceFile(path: string, parts: Iterable<Content>): void {
  const { draft, place, descriptor } = openDraft(path);
  // With a listener, Ctrl-C cannot end the process while the draft has a name.
  const holdOff = (): void => {};
  process.on('SIGINT', holdOff);
  try {
    for (const part of parts) writeFileSync(descriptor, part);
    renameSync(draft, place);
  } finally {
    closeSync(descriptor);
    rmSync(draft, { force: true });
    process.off('SIGINT', holdOff);
  }
}

export function writeAtomically(path: string, content: Content): void {
  onFile(path, () => (isStream(path) ? writeFileSync(path, content, { flag: 'a' }) : replaceFile(path, [content])));
}

function* chunksOf(descriptor: number): Generator<Buffer> {
  const buffer = Buffer.allocUnsafe(MIB);
  for (let position = 0; ; ) {
    const count = readSync(descriptor, buffer, 0, buffer.length, position);
    if (!count) return;
    position += count;
    yield buffer.subarray(0, count);
  }
}

/** For an output that is written bit by bit. It gathers in a file with no name, which ends with the process. */
export class AtomicFile {
  private readonly descriptor: number;
  private readonly isStream: boolean;
  private isOpen = true;

  constructor(private readonly path: string) {
    this.isStream = isStream(path);
    this.descriptor = onFile(path, () => {
      if (this.isStream) return openSync(path, 'a');
      const { draft, descriptor } = openDraft(path);
      rmSync(draft);
      return descriptor;
    });
  }

  write(content: Content): void {
    onFile(this.path, () => writeFileSync(this.descriptor, content));
  }

  commit(): void {
    if (!this.isStream) onFile(this.path, () => replaceFile(this.path, chunksOf(this.descriptor)));
    this.discard();
  }

  /** Harmless after `commit`, so it suits a `finally`. */
  discard(): void {
    if (this.isOpen) onFile(this.path, () => closeSync(this.descriptor));
    this.isOpen = false;
  }
}

const identityIn = ({ dev, ino }: Stats): string => `${dev}:${ino}`;

/** Equal for two paths that lead to one file, through links too. */
function identityOf(path: string): string {
  const stats = existsSync(path) ? statOf(path) : undefined;
  return stats?.ino ? identityIn(stats) : resolve(path);
}

/** The paths that a command may mean: each argument, and each word of one, as in `--config=a.json` or `sh -c`. */
export function pathsNamedIn(command: readonly string[], folder = '.'): string[] {
  return command
    .flatMap((argument) => [argument, ...argument.split(/[\s='"<>;&|()]+/)])
    .map((it) => resolve(folder, it));
}

/** Refuses an output that is also an input or another output, or that would replace a scenario or a recording. */
export function checkOutputs(reports: string[], inputs: string[], emit?: string): void {
  const files = (emit === undefined ? reports : [emit, ...reports]).filter((path) => statOf(path)?.isFile() ?? true);
  if (!files.length) return;
  const taken = new Map(inputs.map((path) => [identityOf(path), 'also an input']));
  taken.set(identityIn(fstatSync(0)), 'also standard input');
  for (const file of files) {
    const isReplaced = existsSync(file) && !OPEN_STREAM.test(file);
    const role = taken.get(identityOf(file)) ?? (isReplaced ? valuableIn(file, file === emit) : undefined);
    if (role) throw new InputError(`this is ${role}, so it will not be overwritten`, { file });
    taken.set(identityOf(file), 'also another output');
  }
}
