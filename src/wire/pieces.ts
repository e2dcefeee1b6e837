// A conversation resends almost all of its bytes on every turn. The store knows a repeat by comparing bytes, so
// that each distinct tool or message is scanned, parsed and judged once.
import { hash } from 'node:crypto';
import type { Json } from './json';
import { MIB } from './limits';
import { parseJsonSpan } from './parse';
import { endOfValue, OPEN_ARRAY, OPEN_OBJECT, QUOTE } from './spans';

/** Roughly what a piece and its blocks take on the heap, beside its bytes. */
const PIECE_OVERHEAD = 900;
const BUDGET = 32 * MIB;

export function digest(content: string | Buffer): string {
  return hash('sha1', content, 'base64url');
}

/** One distinct JSON value: a message, a tool, or a system text. */
export class Piece {
  /** What followed this piece last time, and so the first guess at what follows it now. */
  next: Piece | undefined;
  /** Held only while the request that brought the piece is being read. */
  parsed: Json | undefined;
  lastSeen = 0;
  private reader: unknown;
  private reading: unknown;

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

function standsAt({ bytes: known }: Piece, bytes: Buffer, start: number): boolean {
  const end = start + known.length;
  // A number or literal could be the start of a longer one; the other values close themselves.
  const closed = known[0] === OPEN_OBJECT || known[0] === QUOTE || known[0] === OPEN_ARRAY;
  return closed && end <= bytes.length && bytes.compare(known, 0, known.length, start, end) === 0;
}

export class PieceStore {
  /** Counts requests; pieces and conversations are forgotten oldest first. */
  clock = 0;
  /** Anything last seen before this tick has been forgotten. */
  forgottenBefore = 0;
  private readonly pieces = new Map<string, Piece>();
  private readonly openers = new Map<string, Piece>();
  private fresh: Piece[] = [];
  private size = 0;
  private sweepAt: number;

  /** Nothing is forgotten while the store is within `budget` bytes, nor sooner than `patience` requests. */
  constructor(
    public patience: number = 2,
    private readonly budget: number = BUDGET,
  ) {
    this.sweepAt = budget;
  }

  /** The piece at `start`. It follows `previous`, which is a piece, or the key whose value it opens. */
  read(bytes: Buffer, start: number, previous: Piece | string): Piece {
    const guess = typeof previous === 'string' ? this.openers.get(previous) : previous.next;
    let piece = guess;
    if (!piece || !standsAt(piece, bytes, start)) {
      piece = this.intern(bytes, start);
      if (typeof previous === 'string') this.openers.set(previous, piece);
      else previous.next = piece;
    }
    piece.lastSeen = this.clock;
    return piece;
  }

  private intern(bytes: Buffer, start: number): Piece {
    const end = endOfValue(bytes, start);
    const span = bytes.subarray(start, end);
    const id = digest(span);
    let piece = this.pieces.get(id);
    if (!piece) {
      const parsed = parseJsonSpan(bytes, start, end);
      piece = new Piece(Buffer.from(span));
      piece.parsed = parsed;
      this.fresh.push(piece);
      this.pieces.set(id, piece);
      this.size += span.length + PIECE_OVERHEAD;
    }
    return piece;
  }

  /** Call once a request has been judged. */
  advance(): void {
    for (const piece of this.fresh) piece.parsed = undefined;
    this.fresh = [];
    if (this.size > this.sweepAt) this.forgetOldest();
    this.clock++;
  }

  /** A conversation went on after `gap` other requests, so others that have been quiet as long may do so too. */
  expectGap(gap: number): void {
    this.patience = Math.max(this.patience, 2 * gap);
  }

  private forgetOldest(): void {
    const byAge = [...this.pieces].sort(([, a], [, b]) => a.lastSeen - b.lastSeen);
    for (const [id, piece] of byAge) {
      const enough = this.size <= this.budget * 0.75 && piece.lastSeen >= this.forgottenBefore;
      if (enough || piece.lastSeen >= this.clock - this.patience) break;
      this.pieces.delete(id);
      this.size -= piece.bytes.length + PIECE_OVERHEAD;
      this.forgottenBefore = piece.lastSeen + 1;
      piece.next = undefined;
    }
    this.sweepAt = Math.max(this.budget, this.size * 1.25);
    this.openers.clear();
    for (const piece of this.pieces.values()) {
      if (piece.next && piece.next.lastSeen < this.forgottenBefore) piece.next = undefined;
    }
  }
}
