// Reads one recording, and gives each of its requests a number and a checker: one for each target that its entries name,
// or one for the file if they name none.
import type { Unreadable } from '../check/report';
import type { RunChecker } from '../check/run-checker';
import type { OpenFile } from '../files/read';
import { expectsJsonBody } from '../formats/endpoint';
import { readBody } from '../formats/read-body';
import { JsonError } from '../json/spans';
import { openRecording } from '../recordings';
import { type Batches, type Entry, RecordingError } from '../recordings/entry';
import { isGzip, UNPACKING_FAILED } from '../recordings/gzip';
import { InputError } from '../support/input-error';
import type { Capture } from '../wire/capture';
import { type Piece, type PieceStore, sizeInMemory } from '../wire/pieces';
import type { RecordingFile } from './recording-files';

/** A request that has been read and waits for its turn. */
export interface PendingRequest {
  capture: Capture;
  number: number;
  time: number;
  checker: RunChecker;
  reader: LogReader;
  /** The pieces that it brought, and their size in memory. */
  fresh: Piece[];
  size: number;
}

/** A file that is not a log at all would otherwise give a message for each of its lines. */
const MOST_UNREADABLE = 1000;

const NO_BODIES =
  'the body of each request is cut off, left out, or in a file that is not there; try "wirecheck record"';

export class LogReader {
  readonly checkers = new Map<string, RunChecker>();
  readonly unreadable: Unreadable[] = [];
  looksLikeTraffic = true;
  /** The first entry that stands for a request and lacks its body. */
  firstMissing: Unreadable | undefined;
  bytesRead = 0;
  size = 0;
  private opened: OpenFile | undefined;
  private batches: Batches | undefined;
  private batch: Iterator<Entry> | undefined;
  private ended = false;
  private checker: RunChecker | undefined;
  /** Malformed entries that came before there was a checker to count them. */
  private passedFirst = 0;
  private time = Number.NEGATIVE_INFINITY;

  constructor(
    readonly file: RecordingFile,
    private readonly store: PieceStore,
    private readonly makeChecker: (first: Capture) => RunChecker,
  ) {}

  /** The next request of those that are in memory. If there is none, `refill` reads on. */
  next(): PendingRequest | undefined {
    try {
      for (let step = this.batch?.next(); step && !step.done; step = this.batch?.next()) {
        const pending = this.admit(step.value);
        if (pending) return pending;
      }
    } catch (error) {
      this.fail(error);
    }
    return undefined;
  }

  /** False at the end of the file. */
  async refill(): Promise<boolean> {
    try {
      if (!this.ended) this.batches ??= await this.open();
      const step = this.ended ? undefined : await this.batches?.next();
      if (step && !step.done) this.batch = step.value[Symbol.iterator]();
      else this.close();
    } catch (error) {
      this.fail(error);
    }
    return !this.ended;
  }

  close(): void {
    this.opened?.close();
    this.opened = this.batches = this.batch = undefined;
    this.ended = true;
  }

  /** Notes a body that turned out not to be a request's. */
  rejectBody({ body, line }: Capture, { offset, message }: JsonError): void {
    const fault = isGzip(body)
      ? `the request's body is ${UNPACKING_FAILED}`
      : `in the request's body, at byte ${offset + 1}: ${message}`;
    this.unreadable.push({ file: this.file.name, line, column: undefined, message: fault });
  }

  private async open(): Promise<Batches> {
    const opened = this.file.open();
    this.opened = opened;
    this.size = opened.size;
    const counted = async (buffer: Buffer, offset: number): Promise<number> => {
      const count = await opened.source(buffer, offset);
      this.bytesRead += count;
      return count;
    };
    const recording = await openRecording(counted, this.store, this.file.reading);
    this.looksLikeTraffic = recording.looksLikeTraffic;
    return recording.batches;
  }

  private admit(entry: Entry): PendingRequest | undefined {
    if (this.unreadable.length >= MOST_UNREADABLE)
      throw new RecordingError('too many malformed entries; the rest was not read');
    if ('malformed' in entry) {
      this.unreadable.push({ file: this.file.name, line: entry.line, column: entry.column, message: entry.malformed });
      if (this.checker) this.checker.pass(false);
      else this.passedFirst++;
      return undefined;
    }
    const checker = this.checkerFor(entry);
    if (!this.cut(entry, checker)) return undefined;
    this.time = entry.time ?? this.time;
    const fresh = this.store.takeFresh();
    const size = fresh.reduce((sum, piece) => sum + sizeInMemory(piece), 0);
    return { capture: entry, number: checker.nextNumber(), time: this.time, checker, reader: this, fresh, size };
  }

  /** Cuts the body into pieces, which outlast the reader's buffer. False if it is not JSON. */
  private cut(entry: Capture, checker: RunChecker): boolean {
    try {
      if (entry.body.length) entry.pieces ??= readBody(entry.body, this.store);
      if (!entry.pieces) checker.pass(true, entry);
      const message = entry.pieces ? undefined : (entry.whyUnread ?? (entry.losses && NO_BODIES));
      if (message) this.firstMissing ??= { file: this.file.name, line: entry.line, message };
    } catch (error) {
      if (!(error instanceof JsonError)) throw error;
      const isFault = expectsJsonBody(entry);
      if (isFault) this.rejectBody(entry, error);
      checker.pass(!isFault);
    }
    return entry.pieces !== undefined;
  }

  private checkerFor(entry: Capture): RunChecker {
    const key = entry.target === undefined ? '' : `${entry.source}\n${entry.target}`;
    this.checker = this.checkers.get(key);
    if (!this.checker) {
      this.checker = this.makeChecker(entry);
      this.checkers.set(key, this.checker);
    }
    for (; this.passedFirst > 0; this.passedFirst--) this.checker.pass(false);
    return this.checker;
  }

  private fail(error: unknown): void {
    const file = this.file.name;
    if (error instanceof RecordingError)
      this.unreadable.push({ file, line: error.line, column: error.column, message: error.message });
    else if (error instanceof InputError) this.unreadable.push({ file, message: error.reason });
    else throw error;
    this.close();
  }
}
