// Room on disk for what does not fit in memory.
import { closeSync, mkdtempSync, openSync, readSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { onFile } from './read';

export interface SpoolPlace {
  offset: number;
  length: number;
}

/** The file has no name once it is open, so prompts are never left behind, however the process ends. */
export class Spool {
  private readonly descriptor: number;
  private size = 0;

  constructor() {
    this.descriptor = onFile(tmpdir(), () => {
      const folder = mkdtempSync(join(tmpdir(), 'wirecheck-'));
      const descriptor = openSync(join(folder, 'spool'), 'w+', 0o600);
      rmSync(folder, { recursive: true });
      return descriptor;
    });
  }

  append(bytes: Buffer): SpoolPlace {
    onFile(tmpdir(), () => writeFileSync(this.descriptor, bytes));
    this.size += bytes.length;
    return { offset: this.size - bytes.length, length: bytes.length };
  }

  read({ offset, length }: SpoolPlace): Buffer {
    const bytes = Buffer.allocUnsafe(length);
    this.readInto(bytes, offset);
    return bytes;
  }

  /** Returns how many bytes there were. */
  readInto(bytes: Buffer, offset: number): number {
    return onFile(tmpdir(), () => readSync(this.descriptor, bytes, 0, bytes.length, offset));
  }

  close(): void {
    closeSync(this.descriptor);
  }
}
