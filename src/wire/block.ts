// The prompt as blocks: the smallest parts that a provider renders, each with a key for what the model reads.

import { digest, shortHashOf } from '../json/digest';
import { type Json, type JsonObject, textOf } from '../json/value';
import type { Piece } from './pieces';
import { type Tally, tallyOf } from './tally';

export type Role = 'system' | 'user' | 'model';
export type BlockKind = 'tool' | 'text' | 'media' | 'thinking' | 'call' | 'result' | 'tool-change' | 'stored' | 'other';

export const CHANNELS = [
  'tools',
  'tools_deferred',
  'search_result',
  'additional_tools',
  'configuration_update',
  'tool_addition',
  'message_tools',
  'added_tools',
] as const;
export type Channel = (typeof CHANNELS)[number];

/** A tool as the model is told of it, with no wire shape around it. */
export interface ToolDefinition {
  name: string;
  /** A `function` takes JSON arguments, a `freeform` tool takes plain text, and the provider defines a `hosted` one. */
  kind: 'function' | 'freeform' | 'hosted';
  description?: string;
  /** The schema of its arguments, as written. */
  schema?: Json;
  /** A JSON Pointer from the block's piece to where the schema is, or would be. */
  schemaPath: string;
  strict: boolean;
  /** The whole entry in its format's shape, for comparing two tools of one format. */
  entry: JsonObject;
}

/** Something a block does to the set of tools. */
export interface ToolEvent {
  /** `define` carries the definition, `enable` names a declared tool, `clear` removes every tool. */
  action: 'define' | 'enable' | 'remove' | 'clear';
  name: string;
  channel: Channel;
  /** A JSON Pointer from the block's piece. */
  path: string;
  deferred?: boolean;
  /** Deferred, yet the model is shown a summary of it. */
  summarised?: boolean;
  /** The namespace or server that holds the tool. An event may name a group, and so all of its tools. */
  group?: string;
}

/** An event as a reader gives it. A block keeps it without the definition, which `definitionOf` reads again. */
export interface ReadEvent extends ToolEvent {
  definition?: ToolDefinition;
}

export interface BlockFacts {
  kind: BlockKind;
  role: Role;
  /** A JSON Pointer from the piece to this block. */
  path: string;
  /** The provider's own type for it, such as `tool_use`. */
  type?: string;
  /** Of a tool, a call, or the call that a result answers. */
  name?: string;
  callId?: string;
  /** The id under which the server holds this block. */
  itemId?: string;
  deferred?: boolean;
  strict?: boolean;
  /** Set on a tool that searches the other tools. */
  search?: 'server' | 'client';
  /** A call or result that the provider runs itself. */
  serverSide?: boolean;
  /** A call or result that may stay open across turns. */
  async?: boolean;
  failed?: boolean;
  /** Whether a call carries what its provider wants back: a namespace, or a thought signature. */
  attributed?: boolean;
  hasImage?: boolean;
  /** Holds a source with citations turned on. */
  citable?: boolean;
  /** On the wire, yet never shown to the model. */
  unread?: boolean;
  /** Thinking that came back as a signature alone. The provider ignores any text that is put in its place. */
  textOmitted?: boolean;
  events?: ToolEvent[];
}

/** What a format's reader makes of one block. */
export interface Part extends BlockFacts {
  /** What the model reads, with the differences that the provider ignores taken out. */
  value: Json;
  /** The same with no wire shape around it: a text, a call's arguments, a result, a tool's description and schema. */
  content?: Json;
  events?: ReadEvent[];
}

export interface Marker {
  /** How many blocks of its item or section come before it. */
  covers: number;
  ttl?: string;
  path: string;
}

export interface Reading {
  parts: Part[];
  markers?: Marker[];
  /** The content was a bare string, where a list of one text block would do the same. */
  shorthand?: boolean;
}

export type PieceReader = (value: Json) => Reading;

/** One element of `tools`, `system` or the history, read. */
export interface Item {
  piece: Piece;
  reader: PieceReader;
  blocks: Block[];
  markers: Marker[];
  shorthand: boolean;
}

export interface Block extends BlockFacts {
  /** Equal keys mean that the model reads the same thing. */
  key: string;
  /** The short form of the key. */
  hash: number;
  /** Its share of the piece's bytes. */
  size: number;
  /** What it holds, for predicting its tokens. */
  tally: Tally;
  item: Item;
  index: number;
}

function withoutDefinition({ action, name, channel, path, deferred, summarised, group }: ReadEvent): ToolEvent {
  return { action, name, channel, path, deferred, summarised, group } satisfies Record<keyof ToolEvent, unknown>;
}

const MOST_MARKED = 1000;
/** By key. A marked message comes again without its marker, as another piece with the same blocks. */
const talliesOfMarked = new Map<string, Tally>();

function tallyFor({ value, events }: Part, key: string, { markers }: Item, piece: Json): Tally {
  if (events)
    return tallyOf(
      value,
      events.filter(({ action }) => action === 'define'),
      piece,
    );
  const known = talliesOfMarked.get(key);
  const tally = known ?? tallyOf(value);
  if (known) talliesOfMarked.delete(key);
  if (talliesOfMarked.size >= MOST_MARKED) talliesOfMarked.clear();
  if (markers.length) talliesOfMarked.set(key, tally);
  return tally;
}

function blockOf(part: Part, item: Item, index: number, piece: Json): Block {
  const { key, size } = digest(part.role, part.value);
  // Every field is set, in one order, so that the loops over blocks see a single object shape.
  return {
    kind: part.kind,
    role: part.role,
    path: part.path,
    type: part.type,
    name: part.name,
    callId: part.callId,
    itemId: part.itemId,
    deferred: part.deferred,
    strict: part.strict,
    search: part.search,
    serverSide: part.serverSide,
    async: part.async,
    failed: part.failed,
    attributed: part.attributed,
    hasImage: part.hasImage,
    citable: part.citable,
    unread: part.unread,
    textOmitted: part.textOmitted,
    events: part.events?.map(withoutDefinition),
    key,
    hash: shortHashOf(key),
    size,
    tally: tallyFor(part, key, item, piece),
    item,
    index,
  };
}

const NO_MARKERS: Marker[] = [];

export type ItemReader = (piece: Piece) => Item;

/** Turns a reader of values into a reader of pieces, for `Piece.readBy`. */
export function itemReader(reader: PieceReader): ItemReader {
  return (piece) => {
    const { value } = piece;
    const { parts, markers, shorthand = false } = reader(value);
    const blocks = new Array<Block>(parts.length);
    const item: Item = { piece, reader, blocks, markers: markers?.length ? markers : NO_MARKERS, shorthand };
    // The 400 rules are about to ask for the definitions.
    if (piece.parsed && parts[0]?.events) piece.lastRead = { item, parts };
    let total = 0;
    for (let i = 0; i < parts.length; i++) {
      const block = blockOf(parts[i] as Part, item, i, value);
      blocks[i] = block;
      total += block.size;
    }
    for (let i = 0; i < blocks.length; i++) {
      const block = blocks[i] as Block;
      block.size = Math.floor((block.size / total) * piece.length);
    }
    return item;
  };
}

export interface ReadItem {
  item: Item;
  parts: Part[];
}

/** Callers mostly ask for an item's blocks one after another. */
let lastRead: ReadItem | undefined;

/** Blocks hold no text, to keep memory low. This reads a block's piece again. */
export function partOf({ item, index }: Block): Part {
  if (item.piece.lastRead?.item === item) lastRead = item.piece.lastRead;
  if (lastRead?.item !== item) lastRead = { item, parts: item.reader(item.piece.value).parts };
  return lastRead.parts[index] as Part;
}

export function textIn(block: Block): string {
  return textOf(partOf(block).content);
}
