import { digest } from '../json/digest';
import type { Block, Item, Marker } from './block';
import { sharedLength } from './trails';

/** A run of items that stand side by side in the body. */
export interface Stretch {
  pointer: string;
  /** The array index of the first item; absent if `pointer` names the one item itself. */
  first?: number;
  items: Item[];
}

/** Where a model turn starts, and what the section had gathered by then. */
interface TurnStart {
  position: number;
  blocks: number;
  markers: number;
  changes: number;
  systemBlocks: number;
  signature: number;
  size: number;
  weight: number;
  hasImage: boolean;
  citable: boolean;
}

/** The tools, the system text or the history of one request, with what later steps would otherwise loop for. */
export class Section {
  readonly blocks: Block[];
  /** With `covers` counted from the start of the section, and `path` from the body. */
  readonly markers: Marker[];
  /** Indexes of the blocks that change the set of tools. */
  readonly changes: number[];
  /** Indexes of the blocks with the system role. */
  readonly systemBlocks: number[];
  /** A hash of all the keys, to look a history up by. */
  signature: number;
  size: number;
  weight: number;
  hasImage: boolean;
  citable: boolean;
  private readonly turns: TurnStart[];
  private digested: string | undefined;

  /** A history goes on from `earlier`, another that starts at the same place, as far as their items are the same. */
  constructor(
    readonly stretches: Stretch[],
    earlier?: Section,
  ) {
    const shared = earlier ? sharedLength(earlier.stretches[0]?.items ?? [], stretches[0]?.items ?? []) : 0;
    const turn = earlier ? earlier.turns.findLastIndex(({ position }) => position <= shared) : -1;
    const start = earlier?.turns[turn];
    const kept = start && earlier;
    this.turns = kept?.turns.slice(0, turn) ?? [];
    this.blocks = kept?.blocks.slice(0, start?.blocks) ?? [];
    this.markers = kept?.markers.slice(0, start?.markers) ?? [];
    this.changes = kept?.changes.slice(0, start?.changes) ?? [];
    this.systemBlocks = kept?.systemBlocks.slice(0, start?.systemBlocks) ?? [];
    this.signature = start?.signature ?? 0;
    this.size = start?.size ?? 0;
    this.weight = start?.weight ?? 0;
    this.hasImage = start?.hasImage ?? false;
    this.citable = start?.citable ?? false;
    for (let i = 0; i < stretches.length; i++) {
      const stretch = stretches[i] as Stretch;
      for (let position = start?.position ?? 0; position < stretch.items.length; position++)
        this.add(stretch, position);
    }
  }

  /** How many blocks come before the model's last turn, or -1 if it has none. */
  get turnAgo(): number {
    return this.turns.at(-1)?.blocks ?? -1;
  }

  get signatureTurnAgo(): number {
    return this.turns.at(-1)?.signature ?? 0;
  }

  private add(stretch: Stretch, position: number): void {
    const item = stretch.items[position] as Item;
    const { blocks, markers, changes, systemBlocks } = this;
    if (item.blocks[0]?.role === 'model' && blocks.at(-1)?.role !== 'model') {
      const { signature, size, weight, hasImage, citable } = this;
      this.turns.push({
        position,
        blocks: blocks.length,
        markers: markers.length,
        changes: changes.length,
        systemBlocks: systemBlocks.length,
        signature,
        size,
        weight,
        hasImage,
        citable,
      });
    }
    for (let i = 0; i < item.markers.length; i++) {
      const { covers, ttl, path } = item.markers[i] as Marker;
      markers.push({ covers: blocks.length + covers, ttl, path: pointerIn(stretch, position) + path });
    }
    for (let i = 0; i < item.blocks.length; i++) {
      const block = item.blocks[i] as Block;
      if (block.role === 'system') systemBlocks.push(blocks.length);
      if (block.events) changes.push(blocks.length);
      if (block.hasImage) this.hasImage = true;
      if (block.citable) this.citable = true;
      blocks.push(block);
      if (block.unread) continue;
      this.size += block.size;
      this.weight += block.weight;
      // Thirty bits stay a small integer in V8.
      this.signature = (Math.imul(this.signature, 65599) + block.hash) & 0x3fffffff;
    }
  }

  /** Equal for sections that the model reads alike. */
  get key(): string {
    this.digested ??= digest('', this.blocks.map((block) => (block.unread ? '' : block.key)).join('')).key;
    return this.digested;
  }

  /** The pointer to the item that holds block `index`, followed by `path`, which defaults to the block's own. */
  pointer(index: number, path: string | undefined = this.blocks[index]?.path): string {
    const block = this.blocks[index];
    let remaining = index;
    for (let i = 0; block && i < this.stretches.length; i++) {
      const stretch = this.stretches[i] as Stretch;
      const { items } = stretch;
      for (let position = 0; position < items.length; position++) {
        remaining -= (items[position] as Item).blocks.length;
        if (remaining < 0) return pointerIn(stretch, position) + path;
      }
    }
    return this.stretches.at(-1)?.pointer ?? '';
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

/** A request's history, which takes over what it shares with the last one that opened alike. */
export function historySection(stretch: Stretch): Section {
  const first = stretch.items[0];
  const earlier = first?.section?.stretches[0];
  const section = new Section(
    [stretch],
    earlier?.pointer === stretch.pointer && earlier.first === stretch.first ? first?.section : undefined,
  );
  if (first) first.section = section;
  return section;
}
