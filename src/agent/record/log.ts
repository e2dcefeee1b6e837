// The file that `record` writes. It holds real prompts, so only its owner can read it.
import { closeSync, mkdirSync, openSync, rmSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { onFile, statOf } from '../../files/read';
import { emittedLine } from '../../recordings/emitted';
import { InputError } from '../../support/input-error';
import type { Capture } from '../../wire/capture';

const OWNER_ONLY = 0o600;

export class Log {
  entries = 0;
  private readonly descriptor: number;

  constructor(private readonly file: string) {
    if (statOf(file)) throw new InputError('this exists already, and a recording never replaces a file', { file });
    this.descriptor = onFile(file, () => {
      mkdirSync(dirname(file), { recursive: true });
      return openSync(file, 'wx', OWNER_ONLY);
    });
  }

  /** Each line is written whole and at once, so a crash loses only what was in flight. */
  add(capture: Capture): void {
    const line = Buffer.concat(
      emittedLine(capture).map((part) => (typeof part === 'string' ? Buffer.from(part) : part)),
    );
    onFile(this.file, () => writeFileSync(this.descriptor, line));
    this.entries++;
  }

  /** An empty file would only stand in the way of the next try. */
  close(): void {
    closeSync(this.descriptor);
    if (!this.entries) rmSync(this.file, { force: true });
  }
}
