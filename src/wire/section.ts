// The tools, the system text or the history of one request.
import { digest } from '../json/digest';
import { ensure } from '../support/collections';
import { LIMITS } from '../support/limits';
import type { Block, Item, ItemReader, Marker, Role } from './block';
import { type Piece, tooManyBlocks } from './pieces';

/** A run of pieces that stand side by side in the body. */
export interface Stretch {
  pointer: string;
  /** The array index of the first piece; absent if `pointer` names the one piece itself. */
  first: number | undefined;
  pieces: Piece[];
  reader: ItemReader;
}

/** The part of a stretch from piece `start` on, or up to piece `end`. */
export function sliceOf(stretch: Stretch, start: number, end: number = stretch.pieces.length): Stretch {
  const { pointer, first, pieces, reader } = stretch;
  if (!start && end === pieces.length) return stretch;
  return { pointer, first: first === undefined ? first : first + start, pieces: pieces.slice(start, end), reader };
}

export function itemAt({ pieces, reader }: Stretch, position: number): Item {
  return (pieces[position] as Piece).readBy(reader);
}

/** Thirty bits stay a small integer in V8. Equal hashes only pick candidates, which are then compared. */
export function mixHash(hash: number, next: number): number {
  return (Math.imul(hash ^ (hash >>> 15), 0x2c1b3c6d) + next + 1) & 0x3fffffff;
}

/** The lists of a section, or what some items add to them. */
interface Lists {
  blocks: Block[];
  markers: Marker[];
  changes: number[];
  systemBlocks: number[];
}

const NONE: never[] = [];

/** Sections share the lists that they do not add to. */
const joined = <T>(known: T[], added: T[]): T[] => (added.length ? known.concat(added) : known);

/** Beside its blocks, a section holds what later steps would otherwise loop for. */
export class Section implements Lists {
  readonly blocks: Block[];
  /** With `covers` counted from the start of the section, and `path` from the body. */
  readonly markers: Marker[];
  /** Indexes of the blocks that change the set of tools. */
  readonly changes: number[];
  /** Indexes of the blocks with the system role. */
  readonly systemBlocks: number[];
  /** A hash of the keys of all that the model reads, to look a section up by. */
  signature: number;
  /** How many blocks come before the model's last turn, or -1 if it has none. */
  turnAgo: number;
  /** The signature of those blocks. */
  signatureTurnAgo: number;
  /** The signature up to the end of that turn. */
  signatureAfterTurn: number;
  modelTurns: number;
  size: number;
  hasImage: boolean;
  citable: boolean;
  private lastRole: Role | undefined;
  private digested: string | undefined;

  /** `start` is a section of one stretch, whose pieces the one stretch of this section begins with. */
  constructor(
    readonly stretches: Stretch[],
    start?: Section,
  ) {
    this.signature = start?.signature ?? 0;
    this.turnAgo = start?.turnAgo ?? -1;
    this.signatureTurnAgo = start?.signatureTurnAgo ?? 0;
    this.signatureAfterTurn = start?.signatureAfterTurn ?? 0;
    this.modelTurns = start?.modelTurns ?? 0;
    this.size = start?.size ?? 0;
    this.hasImage = start?.hasImage ?? false;
    this.citable = start?.citable ?? false;
    this.lastRole = start?.lastRole;
    const known = start?.blocks ?? NONE;
    const added: Lists = { blocks: [], markers: [], changes: [], systemBlocks: [] };
    for (const stretch of stretches) {
      for (let position = start?.stretches[0]?.pieces.length ?? 0; position < stretch.pieces.length; position++) {
        if (known.length + added.blocks.length > LIMITS.blocks) throw tooManyBlocks(0);
        this.add(stretch, position, known.length, added);
      }
    }
    this.blocks = joined(known, added.blocks);
    this.markers = joined(start?.markers ?? NONE, added.markers);
    this.changes = joined(start?.changes ?? NONE, added.changes);
    this.systemBlocks = joined(start?.systemBlocks ?? NONE, added.systemBlocks);
    if (this.blocks.length > LIMITS.blocks) throw tooManyBlocks(0);
  }

  private add(stretch: Stretch, position: number, known: number, added: Lists): void {
    const { blocks, markers } = itemAt(stretch, position);
    const before = known + added.blocks.length;
    for (let index = 0; index < markers.length; index++) {
      const { covers, ttl, path } = markers[index] as Marker;
      added.markers.push({ covers: before + covers, ttl, path: pointerIn(stretch, position) + path });
    }
    for (let index = 0; index < blocks.length; index++) {
      const block = blocks[index] as Block;
      if (!index && block.role === 'model' && this.lastRole !== 'model') {
        this.turnAgo = before;
        this.signatureTurnAgo = this.signature;
        this.modelTurns++;
      }
      this.lastRole = block.role;
      if (block.role === 'system') added.systemBlocks.push(before + index);
      if (block.events) added.changes.push(before + index);
      if (block.hasImage) this.hasImage = true;
      if (block.citable) this.citable = true;
      added.blocks.push(block);
      if (block.unread) continue;
      this.size += block.size;
      this.signature = mixHash(this.signature, block.hash);
      if (block.role === 'model') this.signatureAfterTurn = this.signature;
    }
  }

  /** Equal for sections that the model reads alike. */
  get key(): string {
    this.digested ??= digest('', this.blocks.map((block) => (block.unread ? '' : block.key)).join('')).key;
    return this.digested;
  }

  /** The pointer to the item that holds block `index`, followed by `path`, which defaults to the block's own. */
  pointer(index: number, path: string | undefined = this.blocks[index]?.path): string {
    const place = ensure(itemPlaces, this, () => placesIn(this.stretches));
    const stretch = place.stretches[index];
    return stretch
      ? pointerIn(stretch, place.positions[index] as number) + path
      : (this.stretches.at(-1)?.pointer ?? '');
  }
}

/** For each block of a section, the stretch that holds its item, and the item's position there. */
interface Places {
  stretches: Stretch[];
  positions: number[];
}

const itemPlaces = new WeakMap<Section, Places>();

function pointerIn({ pointer, first }: Stretch, position: number): string {
  return first === undefined ? pointer : `${pointer}/${first + position}`;
}

function placesIn(stretches: Stretch[]): Places {
  const places: Places = { stretches: [], positions: [] };
  for (const stretch of stretches) {
    for (let position = 0; position < stretch.pieces.length; position++) {
      for (let left = itemAt(stretch, position).blocks.length; left > 0; left--) {
        places.stretches.push(stretch);
        places.positions.push(position);
      }
    }
  }
  return places;
}
