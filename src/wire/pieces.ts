// A conversation resends almost all of its bytes on every turn. The store knows a repeat by comparing bytes, so
// that each distinct tool or message is scanned, parsed and judged once.

import { parseJsonSpan } from '../json/parse';
import { CLOSE_ARRAY, continueElements, endOfValue, OPEN_ARRAY, OPEN_OBJECT, QUOTE, skipSpace } from '../json/spans';
import { Unescaper } from '../json/unescape';
import type { Json } from '../json/value';
import { MIB } from '../support/limits';
import { markerSpan } from './marker-span';
import { Trails } from './trails';

/** Roughly what a piece and its blocks take on the heap, beside its bytes. */
const PIECE_OVERHEAD = 900;
const BUDGET = 16 * MIB;

/** One distinct JSON value: a message, a tool, or a system text. */
export class Piece {
  /** What followed this piece last time, and so the first guess at what follows it now. */
  next: Piece | undefined = undefined;
  /** Held only while the request that brought the piece is being read. */
  parsed: Json | undefined = undefined;
  /** Also held only that long: a piece that is this one with a cache marker added. */
  marked: Piece | undefined = undefined;
  lastSeen = 0;
  private reader: unknown = undefined;
  private reading: unknown = undefined;

  constructor(readonly bytes: Buffer) {}

  get value(): Json {
    return this.parsed ?? parseJsonSpan(this.bytes, 0, this.bytes.length);
  }

  /** `read(this)`, computed once. */
  readBy<T>(read: (piece: Piece) => T): T {
    if (this.reader !== read) {
      this.reading = read(this);
      this.reader = read;
    }
    return this.reading as T;
  }
}

/** Below this length, a loop is quicker than a call into Node. */
const SHORT = 96;

function holds(bytes: Buffer, start: number, known: Buffer): boolean {
  const { length } = known;
  if (start + length > bytes.length || bytes[start + length - 1] !== known[length - 1]) return false;
  if (length > SHORT) return bytes.compare(known, 0, length, start, start + length) === 0;
  let same = 0;
  while (same < length && bytes[start + same] === known[same]) same++;
  return same === length;
}

function copyOf(bytes: Buffer, start: number, end: number): Buffer {
  const copy = Buffer.allocUnsafe(end - start);
  bytes.copy(copy, 0, start, end);
  return copy;
}

function standsAt({ bytes: known }: Piece, bytes: Buffer, start: number): boolean {
  const first = known[0];
  // A number or literal could be the start of a longer one; the other values close themselves.
  return (first === OPEN_OBJECT || first === QUOTE || first === OPEN_ARRAY) && holds(bytes, start, known);
}

/** Agents that take turns in a log each have their own first tool and system text. */
const MOST_OPENERS = 8;
const MOST_FIELDS = 256;
const LARGEST_FIELD = 2 ** 16;
const SAMPLES = 48;

/** Only picks candidates, which are then compared byte for byte. */
function fingerprint(bytes: Buffer, start: number, end: number): number {
  const stride = 1 + Math.floor((end - start) / SAMPLES);
  let print = end - start;
  for (let at = start; at < end; at += stride) print = Math.imul(print ^ (bytes[at] as number), 0x01000193);
  return print >> 2;
}

/** Look-alikes beyond this many are parsed again, which costs time and changes no verdict. */
const MOST_LOOK_ALIKES = 8;

export class PieceStore {
  /** Counts requests; pieces and conversations are forgotten oldest first. */
  clock = 0;
  /** Anything last seen before this tick has been forgotten. */
  forgottenBefore = 0;
  readonly strings = new Unescaper();
  private pieces: Piece[] = [];
  private readonly fields = new Map<string, { bytes: Buffer; value: Json }>();
  private firstFresh = 0;
  private readonly byFingerprint = new Map<number, Piece[]>();
  private readonly openers = new Map<string, Piece[]>();
  private readonly trails = new Trails<Piece>();
  private size = 0;
  private sweepAt: number;

  /** Nothing is forgotten while the store is within `budget` bytes, nor sooner than `patience` requests. */
  constructor(
    public patience: number = 2,
    private readonly budget: number = BUDGET,
  ) {
    this.sweepAt = budget;
  }

  /** The piece at `start`, which opens the value of `key`. */
  read(bytes: Buffer, start: number, key: string): Piece {
    const recent = this.openers.get(key) ?? [];
    let piece = recent.find((known) => standsAt(known, bytes, start));
    if (!piece) {
      piece = this.intern(bytes, start);
      if (recent.unshift(piece) > MOST_OPENERS) recent.pop();
      this.openers.set(key, recent);
    }
    piece.lastSeen = this.clock;
    return piece;
  }

  private readAfter(previous: Piece, bytes: Buffer, start: number): Piece {
    let piece = previous.next;
    if (!piece || !standsAt(piece, bytes, start)) {
      piece = (piece && this.unmarked(piece, bytes, start)) ?? this.intern(bytes, start);
      previous.next = piece;
    }
    piece.lastSeen = this.clock;
    return piece;
  }

  /** A member outside the prompt, such as `model`, which mostly has the value that it had last time. */
  readField(bytes: Buffer, start: number, end: number, key: string): Json {
    const last = this.fields.get(key);
    if (last?.bytes.length === end - start && holds(bytes, start, last.bytes)) return last.value;
    const value = parseJsonSpan(bytes, start, end);
    if (this.fields.size >= MOST_FIELDS) this.fields.clear();
    if (end - start <= LARGEST_FIELD) this.fields.set(key, { bytes: copyOf(bytes, start, end), value });
    return value;
  }

  /** The elements of the array at `start`, which is the value of `key`. */
  readList(bytes: Buffer, start: number, key: string): { pieces: Piece[]; end: number } {
    const first = skipSpace(bytes, start + 1);
    if (bytes[first] === CLOSE_ARRAY) return { pieces: [], end: first + 1 };
    const opener = this.read(bytes, first, key);
    const elements = this.trails.follow(opener, bytes, first);
    const { pieces, ends } = elements;
    const known = pieces.length;
    // Ages only decide what a sweep forgets, and most logs never come near one.
    if (this.size > this.budget / 2 || this.forgottenBefore) stamp(pieces, this.clock);
    const end = continueElements(bytes, first + (ends.at(-1) as number), (at) => {
      const piece = this.readAfter(pieces[pieces.length - 1] as Piece, bytes, at);
      pieces.push(piece);
      ends.push(at + piece.bytes.length - first);
      return at + piece.bytes.length;
    });
    return { pieces: this.trails.lay(elements, known, bytes, first), end };
  }

  /** When a marker moves on, the message that had it comes again without it, and is known to be valid JSON. */
  private unmarked(marked: Piece, bytes: Buffer, start: number): Piece | undefined {
    const known = marked.bytes;
    const cut = markerSpan(known);
    const end = cut && start + known.length - (cut.end - cut.start);
    if (!cut || !end || end > bytes.length) return undefined;
    const rest = start + cut.start;
    if (bytes.compare(known, cut.end, known.length, rest, end) || bytes.compare(known, 0, cut.start, start, rest))
      return undefined;
    const piece = new Piece(copyOf(bytes, start, end));
    piece.marked = marked;
    this.keep(piece, fingerprint(bytes, start, end));
    return piece;
  }

  private intern(bytes: Buffer, start: number): Piece {
    const end = endOfValue(bytes, start);
    const print = fingerprint(bytes, start, end);
    const known = this.byFingerprint
      .get(print)
      ?.find((it) => it.bytes.length === end - start && holds(bytes, start, it.bytes));
    if (known) return known;
    const parsed = parseJsonSpan(bytes, start, end);
    const piece = new Piece(copyOf(bytes, start, end));
    piece.parsed = parsed;
    this.keep(piece, print);
    return piece;
  }

  private keep(piece: Piece, print: number): void {
    const lookAlikes = this.byFingerprint.get(print);
    if (!lookAlikes) this.byFingerprint.set(print, [piece]);
    else if (lookAlikes.unshift(piece) > MOST_LOOK_ALIKES) lookAlikes.pop();
    this.pieces.push(piece);
    this.size += piece.bytes.length + PIECE_OVERHEAD;
  }

  /** Call once a request has been judged. */
  advance(): void {
    for (let i = this.firstFresh; i < this.pieces.length; i++) {
      const piece = this.pieces[i] as Piece;
      piece.parsed = piece.marked = undefined;
    }
    if (this.size > this.sweepAt) this.forgetOldest();
    this.firstFresh = this.pieces.length;
    this.clock++;
  }

  /** A conversation went on after `gap` other requests, so others that have been quiet as long may do so too. */
  expectGap(gap: number): void {
    this.patience = Math.max(this.patience, 2 * gap);
  }

  private forgetOldest(): void {
    const byAge = this.pieces.sort((a, b) => a.lastSeen - b.lastSeen);
    for (const { lastSeen, bytes } of byAge) {
      if (this.size <= this.budget / 2 || lastSeen >= this.clock - this.patience) break;
      this.size -= bytes.length + PIECE_OVERHEAD;
      this.forgottenBefore = lastSeen + 1;
    }
    const isKept = (piece: Piece | undefined): boolean => piece !== undefined && piece.lastSeen >= this.forgottenBefore;
    [this.pieces, this.size] = [[], 0];
    this.byFingerprint.clear();
    this.openers.clear();
    this.trails.keepOnly(isKept);
    for (const piece of byAge) {
      if (!isKept(piece) || !isKept(piece.next)) piece.next = undefined;
      if (isKept(piece)) this.keep(piece, fingerprint(piece.bytes, 0, piece.bytes.length));
    }
    this.sweepAt = Math.max(this.budget, this.size * 1.5);
  }
}

function stamp(pieces: Piece[], clock: number): void {
  for (let i = 0; i < pieces.length; i++) (pieces[i] as Piece).lastSeen = clock;
}
