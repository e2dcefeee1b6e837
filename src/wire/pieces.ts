// A conversation resends almost all of its bytes on every turn:
//
//   request 1   tools  system  A
//   request 2   tools  system  A  B  C
//
// The store knows a repeat by comparing bytes, so each distinct tool or message is scanned, parsed and read once. Each
// piece remembers what followed it, so after A the bytes are first compared with B, with no search at all. A long
// row of pieces that came again in the same order is then compared in one step.

import { parseJsonSpan } from '../json/parse';
import { checkValueCount, eachElement, endOfValue, JsonError, OPEN_ARRAY, OPEN_OBJECT, QUOTE } from '../json/spans';
import type { Json } from '../json/value';
import { emptyList, ensure } from '../support/collections';
import { LIMITS, MIB } from '../support/limits';
import { formatNumber } from '../support/text';
import type { ReadItem } from './block';
import { Copy } from './copy';
import type { Frame } from './frame';
import type { Section } from './section';

/** Roughly what a piece and its blocks take on the heap, beside its bytes. */
const PIECE_OVERHEAD = 900;
const SMALLEST_GENERATION = 4 * MIB;

/** One distinct JSON value: a message, a tool, or a system text. */
export class Piece extends Copy {
  /** What followed this piece last time, and so the first guess at what follows it now. */
  next: Piece | undefined = undefined;
  /** The row of pieces that this one opened, when they last came again together. */
  row: Row | undefined = undefined;
  /** The latest section that ended with this piece. */
  section: Section | undefined = undefined;
  /** Both are held only while the request that brought the piece is being judged. */
  parsed: Json | undefined = undefined;
  lastRead: ReadItem | undefined = undefined;
  /** Its key in the store, and the store's generation in which it was last met. */
  fingerprint = 0;
  generation = -1;
  cameAgain = false;
  private reader: unknown = undefined;
  private reading: unknown = undefined;

  get value(): Json {
    return this.parsed ?? parseJsonSpan(this.slab, this.start, this.start + this.length);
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

/** Neighbours in a list, with all the bytes from the start of the first to the end of the last. */
class Row extends Copy {
  generation = -1;

  /** The pieces share the row's bytes from now on, so it takes no more memory than they did. */
  constructor(
    readonly pieces: Piece[],
    source: Buffer,
    starts: number[],
  ) {
    const start = starts[0] as number;
    super(source, start, (starts.at(-1) as number) + (pieces.at(-1) as Piece).length);
    for (const [index, piece] of pieces.entries()) piece.shareWith(this, (starts[index] as number) - start);
  }
}

const ROW_LENGTH = 20;

class Field extends Copy {
  value: Json = null;
}

/** A number or literal could be the start of a longer one; the other values close themselves. */
function closesItself(first: number | undefined): boolean {
  return first === OPEN_OBJECT || first === QUOTE || first === OPEN_ARRAY;
}

/** Agents that take turns in a log each have their own first tool, system text and model. */
const MOST_RECENT = 8;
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

/** Older look-alikes than this many are parsed again, which costs time and changes no verdict. */
const MOST_LOOK_ALIKES = 8;

function among(lookAlikes: Piece[] | undefined, bytes: Buffer, start: number, end: number): Piece | undefined {
  return lookAlikes?.slice(-MOST_LOOK_ALIKES).findLast((it) => it.length === end - start && it.standsAt(bytes, start));
}

/**
 * Pieces are listed in two generations. When the newer is full the older is dropped, and with it all that was not met
 * again since. A dropped piece is parsed anew if it comes back, which costs time and changes no verdict.
 */
export class PieceStore {
  /** The latest first. */
  readonly frames: Frame[] = [];
  /** How many pieces and fields have been parsed. */
  parses = 0;
  private newer = new Map<number, Piece[]>();
  private older = new Map<number, Piece[]>();
  private generation = 0;
  private generationSize = 0;
  /** The pieces that still hold their parsed value. */
  private fresh: Piece[] = [];
  private readonly fields = new Map<string, Field[]>();
  private readonly openers = new Map<string, Piece[]>();

  /** The piece at `start`, which opens the value of `key`. */
  read(bytes: Buffer, start: number, key: string): Piece {
    const recent = ensure(this.openers, key, emptyList);
    const known = closesItself(bytes[start]) && recent.find((piece) => piece.standsAt(bytes, start));
    if (known) return this.keep(known);
    const piece = this.find(bytes, start);
    if (recent.unshift(piece) > MOST_RECENT) recent.pop();
    return piece;
  }

  /** The elements of the array at `start`, which is the value of `key`. */
  readList(bytes: Buffer, start: number, key: string): { pieces: Piece[]; end: number } {
    const pieces: Piece[] = [];
    /** Where the latest pieces start, of those that were guessed right and are in no row. */
    const guessed: number[] = [];
    let inRow = 0;
    const end = eachElement(bytes, start, (at) => {
      if (pieces.length > LIMITS.blocks) throw tooManyBlocks(at);
      const previous = pieces.length ? pieces[pieces.length - 1] : undefined;
      const guess = previous?.next;
      if (guess?.row?.standsAt(bytes, at)) {
        inRow = 0;
        pieces.push(...this.keepRow(guess.row));
        return at + guess.row.length;
      }
      const piece = previous ? this.readAfter(previous, bytes, at) : this.read(bytes, at, key);
      pieces.push(piece);
      if (piece !== guess) inRow = 0;
      else guessed[inRow++] = at;
      if (inRow === ROW_LENGTH) {
        const members = pieces.slice(-ROW_LENGTH);
        (members[0] as Piece).row = new Row(members, bytes, guessed);
        inRow = 0;
      }
      return at + piece.length;
    });
    return { pieces, end };
  }

  /** A member outside the prompt, such as `model`, which mostly has one of the values that it had lately. */
  readField(bytes: Buffer, start: number, end: number, key: string): Json {
    if (this.fields.size >= MOST_FIELDS) this.fields.clear();
    const recent = ensure(this.fields, key, emptyList);
    for (let index = 0; index < recent.length; index++) {
      const known = recent[index] as Field;
      if (known.length === end - start && known.standsAt(bytes, start)) return known.value;
    }
    this.parses++;
    const value = parseJsonSpan(bytes, start, end);
    if (end - start > LARGEST_FIELD) return value;
    if (recent.unshift(Object.assign(new Field(bytes, start, end), { value })) > MOST_RECENT) recent.pop();
    return value;
  }

  /** The pieces that were new since the last call. The caller lets go of their parsed values, with `release`. */
  takeFresh(): Piece[] {
    const { fresh } = this;
    this.fresh = [];
    return fresh;
  }

  /** Call once a request has been judged. `inUse` is the size of the conversations that may still go on. */
  advance(inUse = 0): void {
    release(this.takeFresh());
    if (this.generationSize < Math.max(SMALLEST_GENERATION, inUse)) return;
    // A dropped piece that something else still holds would keep all that ever followed it.
    for (const pieces of this.older.values())
      for (const piece of pieces)
        if (piece.generation < this.generation) piece.next = piece.row = piece.section = undefined;
    this.older = this.newer;
    this.newer = new Map();
    this.generation++;
    this.generationSize = 0;
  }

  private readAfter(previous: Piece, bytes: Buffer, start: number): Piece {
    const { next } = previous;
    if (closesItself(bytes[start]) && next?.standsAt(bytes, start)) return this.keep(next);
    // Mostly this was the newest message, with a cache marker that has since moved on.
    if (next && !next.cameAgain) this.drop(next);
    previous.next = this.find(bytes, start);
    return previous.next;
  }

  private find(bytes: Buffer, start: number): Piece {
    const end = endOfValue(bytes, start);
    const print = fingerprint(bytes, start, end);
    const known = among(this.newer.get(print), bytes, start, end) ?? among(this.older.get(print), bytes, start, end);
    if (known) return this.keep(known);
    checkValueCount(bytes, start, end);
    this.parses++;
    const parsed = parseJsonSpan(bytes, start, end);
    const piece = new Piece(bytes, start, end);
    piece.fingerprint = print;
    piece.parsed = parsed;
    this.fresh.push(piece);
    return this.keep(piece);
  }

  private keepRow(row: Row): Piece[] {
    if (row.generation !== this.generation) for (const piece of row.pieces) this.keep(piece);
    row.generation = this.generation;
    return row.pieces;
  }

  private drop(piece: Piece): void {
    const listed = piece.generation === this.generation ? this.newer : this.older;
    const lookAlikes = listed.get(piece.fingerprint);
    if (lookAlikes?.at(-1) === piece) lookAlikes.pop();
    if (lookAlikes?.length === 0) listed.delete(piece.fingerprint);
  }

  private keep(piece: Piece): Piece {
    piece.cameAgain = piece.generation >= 0;
    if (piece.generation === this.generation) return piece;
    piece.generation = this.generation;
    this.generationSize += sizeInMemory(piece);
    const lookAlikes = this.newer.get(piece.fingerprint);
    if (!lookAlikes) this.newer.set(piece.fingerprint, [piece]);
    else lookAlikes.push(piece);
    return piece;
  }
}

export function tooManyBlocks(offset: number): JsonError {
  return new JsonError(`the request has more than ${formatNumber(LIMITS.blocks)} blocks in one list`, offset);
}

export function sizeInMemory({ length }: Piece): number {
  return length + PIECE_OVERHEAD;
}

export function release(pieces: Piece[]): void {
  for (const piece of pieces) piece.parsed = piece.lastRead = undefined;
}
