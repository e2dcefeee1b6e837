// Bytes that outlast the buffer they were read in. A log brings very many short stretches, so they share slabs: a
// Buffer for each would take longer to make, and as much memory again.

const SLAB_SIZE = 2 ** 14;
/** Below this length, a loop is quicker than a call into Node. */
const SHORT = 48;

let openSlab: Buffer = Buffer.alloc(0);
let used = 0;

export class Copy {
  readonly length: number;
  protected slab: Buffer;
  protected start = 0;

  constructor(source: Buffer, start: number = 0, end: number = source.length) {
    const length = end - start;
    if (length > SLAB_SIZE / 4) this.slab = Buffer.allocUnsafeSlow(length);
    else {
      if (used + length > openSlab.length) [openSlab, used] = [Buffer.allocUnsafeSlow(SLAB_SIZE), 0];
      this.slab = openSlab;
      this.start = used;
      used += length;
    }
    this.length = length;
    source.copy(this.slab, this.start, start, end);
  }

  get bytes(): Buffer {
    return this.slab.subarray(this.start, this.start + this.length);
  }

  /** Whether `bytes` have the same from `at` on. */
  standsAt(bytes: Buffer, at: number): boolean {
    const { slab, start, length } = this;
    if (at + length > bytes.length || bytes[at + length - 1] !== slab[start + length - 1]) return false;
    if (length > SHORT) return bytes.compare(slab, start, start + length, at, at + length) === 0;
    let same = 0;
    while (same < length && bytes[at + same] === slab[start + same]) same++;
    return same === length;
  }

  /** Lets go of its own bytes, since `whole` has the same from `offset` on. */
  shareWith(whole: Copy, offset: number): void {
    this.slab = whole.slab;
    this.start = whole.start + offset;
  }
}
