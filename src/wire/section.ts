import { digest } from '../json/digest';
import { sharedLength } from '../support/collections';
import type { Block, Item, Marker, Role } from './block';

/** A run of items that stand side by side in the body. */
export interface Stretch {
  pointer: string;
  /** The array index of the first item; absent if `pointer` names the one item itself. */
  first?: number;
  items: Item[];
}

/** Thirty bits stay a small integer in V8. Equal hashes only pick candidates, which are then compared. */
export function mixHash(hash: number, next: number): number {
  return (Math.imul(hash ^ (hash >>> 15), 0x2c1b3c6d) + next + 1) & 0x3fffffff;
}

/** The tools, the system text or the history of one request, with what later steps would otherwise loop for. */
export class Section {
  readonly blocks: Block[] = [];
  /** With `covers` counted from the start of the section, and `path` from the body. */
  readonly markers: Marker[] = [];
  /** Indexes of the blocks that change the set of tools. */
  readonly changes: number[] = [];
  /** Indexes of the blocks with the system role. */
  readonly systemBlocks: number[] = [];
  /** A hash of the keys of all that the model reads, to look a section up by. */
  signature = 0;
  /** How many blocks come before the model's last turn, or -1 if it has none. */
  turnAgo = -1;
  /** The signature of those blocks. */
  signatureTurnAgo = 0;
  /** The signature up to the end of that turn. */
  signatureAfterTurn = 0;
  modelTurns = 0;
  size = 0;
  hasImage = false;
  citable = false;
  private lastRole: Role | undefined;
  private digested: string | undefined;
  /** For each block, the pointer of its item. */
  private itemPointers: string[] | undefined;

  constructor(readonly stretches: Stretch[]) {
    for (const stretch of stretches)
      for (let position = 0; position < stretch.items.length; position++) this.add(stretch, position);
  }

  private add(stretch: Stretch, position: number): void {
    const item = stretch.items[position] as Item;
    const { blocks } = this;
    if (item.markers.length) this.addMarkers(item.markers, pointerIn(stretch, position));
    for (let index = 0; index < item.blocks.length; index++) {
      const block = item.blocks[index] as Block;
      if (!index && block.role === 'model' && this.lastRole !== 'model') {
        this.turnAgo = blocks.length;
        this.signatureTurnAgo = this.signature;
        this.modelTurns++;
      }
      this.lastRole = block.role;
      if (block.role === 'system') this.systemBlocks.push(blocks.length);
      if (block.events) this.changes.push(blocks.length);
      if (block.hasImage) this.hasImage = true;
      if (block.citable) this.citable = true;
      blocks.push(block);
      if (block.unread) continue;
      this.size += block.size;
      this.signature = mixHash(this.signature, block.hash);
      if (block.role === 'model') this.signatureAfterTurn = this.signature;
    }
  }

  private addMarkers(markers: Marker[], pointer: string): void {
    for (const { covers, ttl, path } of markers)
      this.markers.push({ covers: this.blocks.length + covers, ttl, path: pointer + path });
  }

  /** Equal for sections that the model reads alike. */
  get key(): string {
    this.digested ??= digest('', this.blocks.map((block) => (block.unread ? '' : block.key)).join('')).key;
    return this.digested;
  }

  /** The pointer to the item that holds block `index`, followed by `path`, which defaults to the block's own. */
  pointer(index: number, path: string | undefined = this.blocks[index]?.path): string {
    this.itemPointers ??= this.stretches.flatMap((stretch) =>
      stretch.items.flatMap(({ blocks }, position) => blocks.map(() => pointerIn(stretch, position))),
    );
    const item = this.itemPointers[index];
    return item === undefined ? (this.stretches.at(-1)?.pointer ?? '') : item + path;
  }

  get itemCount(): number {
    return this.stretches.reduce((count, { items }) => count + items.length, 0);
  }
}

function pointerIn({ pointer, first }: Stretch, position: number): string {
  return first === undefined ? pointer : `${pointer}/${first + position}`;
}

function sameStretches(a: Stretch[], b: Stretch[]): boolean {
  return (
    a.length === b.length &&
    a.every(({ pointer, first, items }, i) => {
      const other = b[i] as Stretch;
      const aligned = pointer === other.pointer && first === other.first && items.length === other.items.length;
      return aligned && sharedLength(items, other.items) === items.length;
    })
  );
}

/** The same object for the same items, so that work on tools and system text is done once and not per request. */
export function sharedSection(stretches: Stretch[]): Section {
  let last: Item | undefined;
  for (let i = 0; i < stretches.length; i++) last = stretches[i]?.items.at(-1) ?? last;
  const known = last?.section;
  if (known && sameStretches(known.stretches, stretches)) return known;
  const section = new Section(stretches);
  if (last) last.section = section;
  return section;
}

export function historySection(stretch: Stretch): Section {
  return new Section([stretch]);
}
