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
  /** Indexes of the blocks with the system role. */
  readonly systemBlocks: number[] = [];
  /** A hash of all the keys, to look a history up by. */
  signature = 0;
  /** How many blocks come before the model's last turn, or -1 if it has none; and their signature. */
  turnAgo = -1;
  signatureTurnAgo = 0;
  size = 0;
  weight = 0;
  hasImage = false;
  private digested: string | undefined;

  constructor(readonly stretches: Stretch[]) {
    for (let i = 0; i < stretches.length; i++) collect(stretches[i] as Stretch, this);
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

/** One pass over the blocks gathers all that later steps would otherwise loop for. */
function collect(stretch: Stretch, section: Section): void {
  const { items } = stretch;
  const { blocks } = section;
  for (let position = 0; position < items.length; position++) {
    const item = items[position] as Item;
    if (item.markers.length) addMarkers(item, pointerIn(stretch, position), section);
    for (let i = 0; i < item.blocks.length; i++) {
      const block = item.blocks[i] as Block;
      const index = blocks.length;
      if (block.role === 'system') section.systemBlocks.push(index);
      else if (block.role === 'model' && (!index || (blocks[index - 1] as Block).role !== 'model')) {
        section.turnAgo = index;
        section.signatureTurnAgo = section.signature;
      }
      if (block.events) section.changes.push(index);
      if (block.hasImage) section.hasImage = true;
      if (!block.unread) {
        section.size += block.size;
        section.weight += block.weight;
        // Thirty bits stay a small integer in V8.
        section.signature = (Math.imul(section.signature, 65599) + block.hash) & 0x3fffffff;
      }
      blocks.push(block);
    }
  }
}

function addMarkers({ markers }: Item, pointer: string, section: Section): void {
  for (const { covers, ttl, path } of markers)
    section.markers.push({ covers: section.blocks.length + covers, ttl, path: pointer + path });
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
