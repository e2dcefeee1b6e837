// Two runs of one agent differ in what a provider makes up anew each time: call ids, item ids and signatures. So blocks
// are compared by a token that leaves those out. `call_1` with its result and `call_9` with its result get equal tokens,
// but a result that answers another of the turn's calls gets another token.

import { tidy } from '../formats/shared/tidy';
import { digest } from '../json/digest';
import { parseJson } from '../json/parse';
import { isObject, type Json, pointerKeys, stringify, textOf, valueAt } from '../json/value';
import { ensure } from '../support/collections';
import { type Block, partOf, type ToolEvent } from '../wire/block';
import type { Prompt } from '../wire/prompt';
import { masked } from './mask';

const SIGNATURES = /"(signature|thought_?[sS]ignature|encrypted_content)":"[^"]*"/g;

export interface PlacedBlock {
  block: Block;
  /** In its history. */
  index: number;
  token: string;
}

/** What the model reads, with no wire shape around it. Gemini wraps a text result in an object. */
function contentOf(block: Block): Json {
  const { kind, content = null } = partOf(block);
  const [only, another] = kind === 'result' && isObject(content) ? Object.entries(content) : [];
  return !another && only?.[0] === 'output' ? (only[1] ?? null) : content;
}

/** The start of the model turn that holds the block at `index`, or else of the last one before it. */
function turnStart(blocks: Block[], index: number): number {
  let start = index;
  while (start > 0 && blocks[start]?.role !== 'model') start--;
  while (blocks[start - 1]?.role === 'model') start--;
  return start;
}

export class BlockTokens {
  private readonly known = new WeakMap<Block, string>();

  /** Across two wire formats, only what the model reads can be compared. */
  constructor(
    readonly sameFormat: boolean,
    readonly masks: RegExp[],
  ) {}

  /** The token of a block by itself, wherever it stands. */
  of(block: Block): string {
    return ensure(this.known, block, () => this.compute(block));
  }

  /** The history from `start` on. Each token also says which call a result answers, and where a message starts. */
  placed({ history: { blocks }, cache }: Prompt, start: number): PlacedBlock[] {
    const placed: PlacedBlock[] = [];
    const callNumbers = new Map<string | undefined, number>();
    let calls = 0;
    for (let index = turnStart(blocks, start); index < blocks.length; index++) {
      const block = blocks[index] as Block;
      if (block.kind === 'call') callNumbers.set(block.callId, ++calls);
      if (index < start) continue;
      const isAnswer = block.kind === 'result' && !block.events;
      const call = callNumbers.get(block.callId);
      const callsBack = call === undefined ? 'none' : calls - call;
      // Gemini may pair by name alone, so across formats the order has to do.
      const answers = isAnswer && this.sameFormat ? callsBack : '';
      const joinsMessage = this.sameFormat && cache.messageEndsCount && block.index > 0;
      placed.push({ block, index, token: `${this.of(block)} ${answers} ${joinsMessage}` });
    }
    return placed;
  }

  /** The value that a token stands for. */
  valueOf(block: Block): Json {
    return this.sameFormat ? parseJson(Buffer.from(this.withoutIds(block))) : masked(contentOf(block), this.masks);
  }

  private compute(block: Block): string {
    const { kind, role, name, events, key } = block;
    // Definitions are compared as tools, wherever they stand.
    if (events?.length) return events.map((event) => this.eventToken(block, event)).join();
    if (!this.sameFormat)
      return digest(`${kind} ${role} ${kind === 'call' ? name : ''}`, textOf(this.valueOf(block))).key;
    const isPlain = kind === 'text' && role !== 'model' && !this.masks.length;
    return isPlain ? key : digest(role, this.withoutIds(block)).key;
  }

  private eventToken({ kind, item }: Block, { action, name, path }: ToolEvent): string {
    const isReference = this.sameFormat && kind === 'tool-change' && action !== 'define';
    const written = isReference ? stringify(tidy(valueAt(item.piece.value, ...pointerKeys(path)) ?? null)) : '';
    return `${action === 'remove'} ${name} ${written}`;
  }

  private withoutIds(block: Block): string {
    let text = stringify(masked(partOf(block).value, this.masks));
    if (block.kind !== 'text') {
      for (const id of [block.callId, block.itemId]) if (id) text = text.replaceAll(JSON.stringify(id), '"…"');
    }
    return block.role === 'model' ? text.replace(SIGNATURES, '"$1":"…"') : text;
  }
}
