import type { Block, Item, Marker } from './block';
import { digest } from './digest';
import { sharedLength } from './trails';

/** A run of items that stand side by side in the body. */
export interface Stretch {
  pointer: string;
  /** The array index of the first item; absent if `pointer` names the one item itself. */
  first?: number;
  items: Item[];
}

/** The tools, the system text or the history of one request. */
export class Section {
  readonly blocks: Block[] = [];
  /** With `covers` counted from the start of the section, and `path` from the body. */
  readonly markers: Marker[] = [];
  /** Indexes of the blocks that change the set of tools. */
  readonly changes: number[] = [];
  readonly size: number = 0;
  readonly weight: number = 0;
  readonly hasImage: boolean = false;
  private digested: string | undefined;

  constructor(readonly stretches: Stretch[]) {
    const { blocks, markers, changes } = this;
    let size = 0;
    let weight = 0;
    for (const stretch of stretches) {
      const { items } = stretch;
      for (let position = 0; position < items.length; position++) {
        const item = items[position] as Item;
        for (let i = 0; i < item.markers.length; i++) {
          const { covers, ttl, path } = item.markers[i] as Marker;
          markers.push({ covers: blocks.length + covers, ttl, path: pointerIn(stretch, position) + path });
        }
        for (let i = 0; i < item.blocks.length; i++) {
          const block = item.blocks[i] as Block;
          if (block.events) changes.push(blocks.length);
          if (block.hasImage) this.hasImage = true;
          if (!block.unread) {
            size += block.size;
            weight += block.weight;
          }
          blocks.push(block);
        }
      }
    }
    this.size = size;
    this.weight = weight;
  }

  /** Equal for sections that the model reads alike. */
  get key(): string {
    this.digested ??= digest('', this.blocks.map((block) => (block.unread ? '' : block.key)).join('')).key;
    return this.digested;
  }

  /** The pointer to the item that holds block `index`, followed by `path`, which defaults to the block's own. */
  pointer(index: number, path: string | undefined = this.blocks[index]?.path): string {
    let remaining = index;
    for (const stretch of this.stretches) {
      for (let position = 0; position < stretch.items.length; position++) {
        remaining -= (stretch.items[position] as Item).blocks.length;
        if (remaining < 0) return pointerIn(stretch, position) + path;
      }
    }
    return this.stretches.at(-1)?.pointer ?? '';
  }

  get itemCount(): number {
    return this.stretches.reduce((count, { items }) => count + items.length, 0);
  }
}

export function pointerIn({ pointer, first }: Stretch, position: number): string {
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

const sectionEndingWith = new WeakMap<Item, Section>();

/** The same object for the same items, so that work on tools and system text is done once and not per request. */
export function sharedSection(stretches: Stretch[]): Section {
  const last = stretches.findLast(({ items }) => items.length)?.items.at(-1);
  const known = last && sectionEndingWith.get(last);
  if (known && sameStretches(known.stretches, stretches)) return known;
  const section = new Section(stretches);
  if (last) sectionEndingWith.set(last, section);
  return section;
}
