// Tokens that are equal for blocks which differ only in what a provider makes up anew on each run.

import { digest } from '../json/digest';
import { isObject, type Json, stringify, textOf } from '../json/value';
import { type Block, partOf } from '../wire/block';

const SIGNATURES = /"(signature|thought_?[sS]ignature|encrypted_content)":"[^"]*"/g;

/** A block's value as text, with its ids and signatures blanked. */
export function withoutIds(block: Block): string {
  let text = stringify(partOf(block).value);
  if (block.kind !== 'text') {
    for (const id of [block.callId, block.itemId]) if (id) text = text.replaceAll(JSON.stringify(id), '"…"');
  }
  return block.role === 'model' ? text.replace(SIGNATURES, '"$1":"…"') : text;
}

/** What the model reads, with no wire shape around it. Gemini wraps a text result in an object. */
export function contentOf(block: Block): Json {
  const { kind, content = null } = partOf(block);
  const [only, another] = kind === 'result' && isObject(content) ? Object.entries(content) : [];
  return !another && only?.[0] === 'output' ? (only[1] ?? null) : content;
}

export class BlockTokens {
  private readonly known = new WeakMap<Block, string>();

  /** Across two wire formats, only what the model reads can be compared. */
  constructor(private readonly sameFormat: boolean) {}

  of(blocks: Block[], index: number): string {
    const block = blocks[index] as Block;
    let token = this.known.get(block);
    if (token === undefined) {
      token = this.compute(block);
      this.known.set(block, token);
    }
    return token + this.callOf(blocks, index);
  }

  private compute(block: Block): string {
    const { kind, role, name, events, key } = block;
    // Definitions are compared as tools, wherever they stand.
    if (events?.length) return events.map((event) => `${event.action === 'remove'} ${event.name}`).join();
    if (!this.sameFormat) return digest(`${kind} ${role} ${kind === 'call' ? name : ''}`, textOf(contentOf(block))).key;
    return kind === 'text' && role !== 'model' ? key : digest(role, withoutIds(block)).key;
  }

  /** Ids may differ, but only consistently: a result must still answer the same call. */
  private callOf(blocks: Block[], index: number): string {
    const { kind, callId, events } = blocks[index] as Block;
    if (kind !== 'result' || !callId || events) return '';
    let callsBetween = 0;
    for (let i = index - 1; i >= 0; i--) {
      if (blocks[i]?.kind !== 'call') continue;
      if (blocks[i]?.callId === callId) return callsBetween ? `${callsBetween}` : '';
      callsBetween++;
    }
    return '';
  }
}
