// Keeps the bytes of the lists read last, so that the repeated start of a long history takes one comparison and
// not one for each message.
import { CLOSE_ARRAY, COMMA } from '../json/spans';

export interface Elements<T> {
  pieces: T[];
  /** Where each one ends, counted from the start of the first. */
  ends: number[];
}

interface Trail<T> extends Elements<T> {
  bytes: Buffer;
  /** How many elements at its end were different the last time, as where a cache marker moves on. */
  unsettled: number;
}

const MOST_TRAILS = 16;
const FEWEST_ELEMENTS = 8;

/** How many elements two lists start with alike. */
export function sharedLength<T>(a: readonly T[], b: readonly T[]): number {
  if (a === b) return a.length;
  const most = Math.min(a.length, b.length);
  let length = 0;
  while (length < most && a[length] === b[length]) length++;
  return length;
}

export class Trails<T extends { bytes: Buffer }> {
  /** By a list's first element, the least recently used first. */
  private readonly trails = new Map<T, Trail<T>>();

  /** The elements from `start` on that are known without reading them: `opener` at least. */
  follow(opener: T, bytes: Buffer, start: number): Elements<T> {
    const trail = this.trails.get(opener);
    const count = trail ? trail.pieces.length - trail.unsettled : 0;
    const length = trail?.ends[count - 1] ?? 0;
    // A number at the end could be the start of a longer one.
    const closed = bytes[start + length] === COMMA || bytes[start + length] === CLOSE_ARRAY;
    if (!trail || !length || !closed || bytes.compare(trail.bytes, 0, length, start, start + length) !== 0) {
      return { pieces: [opener], ends: [opener.bytes.length] };
    }
    return { pieces: trail.pieces.slice(0, count), ends: trail.ends.slice(0, count) };
  }

  /** Records a list whose first `known` elements came from `follow`. An unchanged list comes back as the same array. */
  lay({ pieces, ends }: Elements<T>, known: number, bytes: Buffer, start: number): T[] {
    if (pieces.length < FEWEST_ELEMENTS) return pieces;
    const opener = pieces[0] as T;
    const trail = this.trails.get(opener) ?? this.vacate();
    this.trails.delete(opener);
    this.trails.set(opener, trail);
    const same = sharedLength(pieces, trail.pieces);
    const length = ends.at(-1) as number;
    let kept = known > 1 ? (ends[known - 1] as number) : 0;
    if (length > trail.bytes.length) [trail.bytes, kept] = [Buffer.allocUnsafeSlow(length * 2), 0];
    if (kept < length) bytes.copy(trail.bytes, kept, start + kept, start + length);
    trail.unsettled = trail.pieces.length - same;
    trail.ends = ends;
    if (trail.unsettled || same < pieces.length) trail.pieces = pieces;
    return trail.pieces;
  }

  keepOnly(isKept: (piece: T) => boolean): void {
    for (const [opener, { pieces }] of this.trails) if (!pieces.every(isKept)) this.trails.delete(opener);
  }

  /** A trail to fill, which takes over the oldest one's buffer if there are enough. */
  private vacate(): Trail<T> {
    const [oldest] = this.trails.size < MOST_TRAILS ? [] : this.trails;
    if (oldest) this.trails.delete(oldest[0]);
    return { pieces: [], ends: [], bytes: oldest?.[1].bytes ?? Buffer.alloc(0), unsettled: 0 };
  }
}
