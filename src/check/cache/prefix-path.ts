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
  const path: PrefixPath = {
    keys: [],
    blocks: [],
    tokens: [0],
    entryPoints: [],
    ends: { tools: 0, system: 0, history: 0 },
  };
  const { keys, blocks, tokens, entryPoints } = path;
  const mark = (ttl?: string): number =>
    entryPoints.push({ length: keys.length, lifetime: secondsOf(ttl) ?? lifetime });
  let counted = 0;
  for (const name of order) {
    const section = sectionOf(request, name);
    const settings = settingsKey(prompt, name);
    if (settings) {
      keys.push(settings);
      blocks.push(undefined);
      tokens.push(tokens[tokens.length - 1] as number);
    }
    let marker = 0;
    for (let index = 0; index <= section.blocks.length; index++) {
      for (; section.markers[marker]?.covers === index; marker++) mark(section.markers[marker]?.ttl);
      const block = section.blocks[index];
      if (!block) break;
      counted++;
      // Thinking that the host has dropped counts no tokens, and leaves a prefix that differs from the one before.
      if (block.unread || (block.kind === 'thinking' && before[counted] === before[counted - 1])) continue;
      keys.push(block.key);
      blocks.push(block);
      tokens.push(before[counted] as number);
    }
    path.ends[name] = keys.length;
  }
  if (writes === 'everywhere') entryPoints.length = 0;
  if (writes !== 'at-markers' || automaticMarker) mark(automaticMarker?.ttl);
  return path;
}
