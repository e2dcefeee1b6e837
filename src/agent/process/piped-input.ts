// Gives each start of a command the same standard input.
import { closeSync, mkdtempSync, openSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { Readable } from 'node:stream';
import { setTimeout } from 'node:timers/promises';
import { LIMITS } from '../../support/limits';

/** CI may leave standard input open and silent for ever, so its end is not awaited for longer. */
const PATIENCE_MS = 30;

export class PipedInput {
  private readonly source: AsyncIterator<Buffer> = process.stdin[Symbol.asyncIterator]();
  private readonly reads: Promise<IteratorResult<Buffer>>[] = [];
  private readonly whole = this.readWhole().catch(() => undefined);

  /** A file where the input has ended, since only a file can be opened as /dev/stdin. Otherwise a stream. */
  async use<T>(start: (input: number | Readable) => Promise<T>): Promise<T> {
    const whole = await Promise.race([this.whole, setTimeout(PATIENCE_MS)]);
    if (!whole) return start(Readable.from(this.chunks()));
    const folder = mkdtempSync(join(tmpdir(), 'wirecheck-'));
    writeFileSync(join(folder, 'input'), whole);
    const descriptor = openSync(join(folder, 'input'), 'r');
    try {
      return await start(descriptor);
    } finally {
      closeSync(descriptor);
      rmSync(folder, { recursive: true });
    }
  }

  close(): void {
    process.stdin.destroy();
  }

  private async *chunks(): AsyncGenerator<Buffer> {
    for (let index = 0; ; index++) {
      this.reads[index] ??= this.source.next();
      const read = await this.reads[index];
      if (!read || read.done) return;
      yield read.value;
    }
  }

  /** Nothing for an input that seems to be endless. */
  private async readWhole(): Promise<Buffer | undefined> {
    const chunks: Buffer[] = [];
    let size = 0;
    for await (const chunk of this.chunks()) {
      chunks.push(chunk);
      size += chunk.length;
      if (size > LIMITS.entryBytes) return undefined;
    }
    return Buffer.concat(chunks);
  }
}
