// JSON that spans lines: an array of entries, a HAR file, or entries one after another. Read an entry at a time.

import {
  CLOSE_ARRAY,
  CLOSE_OBJECT,
  COMMA,
  endOfValue,
  JsonError,
  OPEN_ARRAY,
  OPEN_OBJECT,
  readMember,
  skipSpace,
  unexpected,
  withoutByteOrderMark,
} from '../json/spans';
import { type Batches, type Entry, NEWLINE, RecordingError } from './entry';
import type { RecordReader } from './logs/record-reader';
import type { Window } from './window';

class Cursor {
  line = 1;
  private column = 1;

  constructor(private readonly window: Window) {}

  /** Runs `read` on the bytes ahead, with more of them whenever it runs out. It returns a result and its end. */
  async take<T>(read: (bytes: Buffer) => [T, number]): Promise<T> {
    for (;;) {
      try {
        const [result, end] = read(this.window.bytes);
        this.advance(end);
        return result;
      } catch (error) {
        if (!(error instanceof JsonError)) throw error;
        if (error.cutOff && (await this.window.moreFrom(this.line))) continue;
        throw new RecordingError(error.message, ...this.placeOf(error.offset));
      }
    }
  }

  /** The next byte that is not white space, left unconsumed. */
  async peek(): Promise<number | undefined> {
    do this.advance(skipSpace(this.window.bytes, 0));
    while (!this.window.bytes.length && (await this.window.more()));
    return this.window.bytes[0];
  }

  /** The same between top-level values: files that were joined with `cat` keep their byte-order marks. */
  async peekTopLevel(): Promise<number | undefined> {
    await this.peek();
    const { bytes } = this.window;
    this.advance(bytes.length - withoutByteOrderMark(bytes).length);
    return this.peek();
  }

  async accept(byte: number): Promise<boolean> {
    const found = (await this.peek()) === byte;
    if (found) this.advance(1);
    return found;
  }

  async expect(byte: number, wanted: string): Promise<void> {
    if (!(await this.accept(byte)))
      throw new RecordingError(unexpected(this.window.bytes, 0, wanted).message, this.line, this.column);
  }

  async key(): Promise<string> {
    await this.peek();
    return this.take((bytes) => readMember(bytes, 0, (key, end): [string, number] => [key, end]));
  }

  async skipValue(): Promise<void> {
    await this.peek();
    await this.take((bytes) => {
      const end = endOfValue(bytes, 0);
      // A number at the edge of the window may go on beyond it.
      if (end === bytes.length) throw unexpected(bytes, end, 'more');
      return [undefined, end];
    });
  }

  private placeOf(offset: number): [line: number, column: number] {
    const passed = this.window.bytes.subarray(0, offset);
    let [line, lineStart] = [this.line, 1 - this.column];
    for (let at = passed.indexOf(NEWLINE); at >= 0; at = passed.indexOf(NEWLINE, at + 1))
      [line, lineStart] = [line + 1, at + 1];
    return [line, offset - lineStart + 1];
  }

  private advance(count: number): void {
    if (!count) return;
    [this.line, this.column] = this.placeOf(count);
    this.window.consume(count);
  }
}

async function readEntry(cursor: Cursor, records: RecordReader): Promise<Iterable<Entry>> {
  await cursor.peek();
  const { line } = cursor;
  let attempts = 0;
  const read = (bytes: Buffer): [Iterable<Entry>, number] => {
    // An entry that keeps outgrowing the window may be over the limit, so find its end before cutting it up again.
    if (++attempts > 2) endOfValue(bytes, 0);
    return [records.read(bytes, 0, line), records.end];
  };
  try {
    return await cursor.take(read);
  } catch (error) {
    if (!(error instanceof RecordingError)) throw error;
    // If the entry's end can still be found, the ones after it can be read.
    await cursor.skipValue().catch(() => Promise.reject(error));
    return [{ malformed: error.message, line: error.line, column: error.column }];
  }
}

async function* readArray(cursor: Cursor, records: RecordReader): Batches {
  await cursor.expect(OPEN_ARRAY, 'a list of entries');
  while (!(await cursor.accept(CLOSE_ARRAY))) {
    yield await readEntry(cursor, records);
    if ((await cursor.peek()) !== CLOSE_ARRAY) await cursor.expect(COMMA, '"," or "]"');
  }
}

/** Moves to the value of `wanted` in the object ahead. */
async function enter(cursor: Cursor, wanted: string): Promise<void> {
  await cursor.expect(OPEN_OBJECT, 'an object');
  for (;;) {
    if ((await cursor.key()) === wanted) return;
    await cursor.skipValue();
    await cursor.expect(COMMA, `a member named "${wanted}"`);
  }
}

/** Moves past the end of the object that was entered. */
async function leave(cursor: Cursor): Promise<void> {
  while (await cursor.accept(COMMA)) {
    await cursor.key();
    await cursor.skipValue();
  }
  await cursor.expect(CLOSE_OBJECT, '"," or "}"');
}

/** Several archives may follow each other, as `cat` leaves them. */
export async function* readHar(window: Window, records: RecordReader): Batches {
  const cursor = new Cursor(window);
  while ((await cursor.peekTopLevel()) !== undefined) {
    await enter(cursor, 'log');
    await enter(cursor, 'entries');
    yield* readArray(cursor, records);
    await leave(cursor);
    await leave(cursor);
  }
}

export async function* readJsonValues(window: Window, records: RecordReader): Batches {
  const cursor = new Cursor(window);
  for (let next = await cursor.peekTopLevel(); next !== undefined; next = await cursor.peekTopLevel()) {
    if (next === OPEN_ARRAY) yield* readArray(cursor, records);
    else yield await readEntry(cursor, records);
  }
}
