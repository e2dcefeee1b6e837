// A sliding view of a byte stream, so that a log of any size is read through one reused buffer.

import { skipByteOrderMark } from '../json/spans';
import { LIMITS, MIB } from '../support/limits';
import { RecordingError } from './entry';
import { gunzipChunks, isGzip } from './gzip';

/** Writes bytes into `buffer` from `offset` on, and returns how many. Zero means the end. */
export type ByteSource = (buffer: Buffer, offset: number) => number | Promise<number>;

export function sourceOfChunks(chunks: Iterable<Buffer> | AsyncIterable<Buffer>): ByteSource {
  const iterator = Symbol.asyncIterator in chunks ? chunks[Symbol.asyncIterator]() : chunks[Symbol.iterator]();
  let rest: Buffer = Buffer.alloc(0);
  return async (buffer, offset) => {
    while (!rest.length) {
      const next = await iterator.next();
      if (next.done) return 0;
      rest = next.value;
    }
    const copied = rest.copy(buffer, offset);
    rest = rest.subarray(copied);
    return copied;
  };
}

const FIRST_CAPACITY = 2 ** 16;
/** Small enough to stay in a processor's cache between being read and being compared. */
const USUAL_CAPACITY = 0.75 * MIB;

export class Window {
  /** What has been read and not yet consumed. Valid until the next `more`. */
  bytes: Buffer = Buffer.alloc(0);
  private buffer: Buffer = Buffer.allocUnsafe(FIRST_CAPACITY);
  private reads = 0;
  private ended = false;
  private failure: unknown;

  private constructor(private readonly source: ByteSource) {}

  static async open(source: ByteSource): Promise<Window> {
    let window = new Window(source);
    await window.more();
    if (isGzip(window.bytes)) {
      window = new Window(sourceOfChunks(gunzipChunks(window.chunks())));
      await window.more();
    }
    window.consume(skipByteOrderMark(window.bytes, 0));
    return window;
  }

  consume(count: number): void {
    this.bytes = this.bytes.subarray(count);
  }

  /** Reads on. False at the end. `limit` bounds what may be held unconsumed. */
  async more(limit: number = LIMITS.entryBytes, what = 'one entry'): Promise<boolean> {
    if (this.failure) throw this.failure;
    if (this.ended) return false;
    const kept = this.bytes.length;
    if (kept > limit) throw new RecordingError(`${what} is larger than the limit of ${limit / MIB} MiB`);
    // Small files never need more than the first buffer.
    const crowded = this.reads++ === 1 || kept > this.buffer.length / 2;
    const capacity = Math.min(Math.max(USUAL_CAPACITY, 4 * kept), limit + 1);
    if (crowded && capacity > this.buffer.length) this.buffer = Buffer.allocUnsafe(capacity);
    let filled = this.bytes.copy(this.buffer);
    try {
      while (filled < this.buffer.length && !this.ended) {
        const count = await this.source(this.buffer, filled);
        filled += count;
        this.ended = count === 0;
      }
    } catch (error) {
      // What came before the damage is still worth checking.
      this.failure = error;
    }
    this.bytes = this.buffer.subarray(0, filled);
    return filled > kept || this.more(limit, what);
  }

  /** `more`, with a failure placed at the line where the unfinished entry starts. */
  moreFrom(line: number): Promise<boolean> {
    return this.more().catch((error) => {
      throw error instanceof RecordingError ? new RecordingError(error.message, line) : error;
    });
  }

  /** All that is left, for containers that are parsed whole. */
  async rest(what: string): Promise<Buffer> {
    while (await this.more(LIMITS.cassetteBytes, what));
    return this.bytes;
  }

  /** Copies of all that is left, for a stream. */
  async *chunks(): AsyncGenerator<Buffer> {
    do {
      yield Buffer.from(this.bytes);
      this.consume(this.bytes.length);
    } while (await this.more());
  }
}
