import type { Block } from '../../wire/block';
import { secondsOf } from '../../wire/lifetime';
import type { Prompt, SectionName } from '../../wire/prompt';
import { sectionOf } from '../positions';
import type { CheckedRequest } from '../request';
import type { TokenCounts } from './tokens';

/** The end of a prefix that a request asks the host to keep. */
export interface EntryPoint {
  /** How many keys of the path it covers. */
  length: number;
  /** Seconds. Absent if the host promises none. */
  lifetime: number | undefined;
}

export interface PrefixPath {
  keys: string[];
  /** Nothing for a key that stands for the host, the model or settings. */
  blocks: (Block | undefined)[];
  /** `tokens[n]` is the size of the prefix of `n` keys. */
  tokens: number[];
  entryPoints: EntryPoint[];
  /** How many keys there are up to the end of each section. */
  ends: Record<SectionName, number>;
}

/** The settings whose change loses `section` and all after it. */
export function settingsKey({ settings }: Prompt, section?: SectionName): string {
  let key = '';
  for (const { name, value, loses, mayBeDefault } of settings)
    if ((section ?? loses) === loses && value !== undefined && !mayBeDefault) key += `${name}=${value}\n`;
  return key;
}

export function pathOf(request: CheckedRequest, { before }: TokenCounts): PrefixPath {
  const { prompt } = request;
  const { order, writes, lifetime, automaticMarker } = prompt.cache;
  // Lists that are made at their full length are filled several times faster than lists that grow.
  const most = before.length + order.length;
  const keys = new Array<string>(most);
  const blocks = new Array<Block | undefined>(most);
  const tokens = new Array<number>(most);
  const entryPoints: EntryPoint[] = [];
  const ends = { tools: 0, system: 0, history: 0 };
  const mark = (length: number, ttl?: string): number =>
    entryPoints.push({ length, lifetime: secondsOf(ttl) ?? lifetime });
  let length = 0;
  let counted = 0;
  tokens[0] = 0;
  for (const name of order) {
    const section = sectionOf(request, name);
    const settings = settingsKey(prompt, name);
    if (settings) {
      keys[length++] = settings;
      tokens[length] = tokens[length - 1] as number;
    }
    const start = counted;
    for (let marker = 0; marker <= section.markers.length; marker++) {
      const next = section.markers.at(marker);
      for (const end = start + (next?.covers ?? section.blocks.length); counted < end; counted++) {
        const block = section.blocks[counted - start] as Block;
        // Thinking that the host has dropped counts no tokens, and leaves a prefix that differs from the one before.
        if (block.unread || (block.kind === 'thinking' && before[counted + 1] === before[counted])) continue;
        blocks[length] = block;
        keys[length++] = block.key;
        tokens[length] = before[counted + 1] as number;
      }
      if (next) mark(length, next.ttl);
    }
    ends[name] = length;
  }
  keys.length = blocks.length = length;
  tokens.length = length + 1;
  if (writes === 'everywhere') entryPoints.length = 0;
  if (writes !== 'at-markers' || automaticMarker) mark(length, automaticMarker?.ttl);
  return { keys, blocks, tokens, entryPoints, ends };
}
