import { sharedLength } from '../../support/collections';
import type { Block } from '../../wire/block';
import { secondsOf } from '../../wire/lifetime';
import type { Prompt, SectionName } from '../../wire/prompt';
import { sectionOf } from '../positions';
import type { CheckedRequest } from '../request';
import { stepsIn } from './text-steps';

/** The end of a prefix that a request asks the host to keep. */
export interface EntryPoint {
  /** How many keys of the path it covers. */
  length: number;
  /** Seconds. Absent if the host promises none. */
  lifetime: number | undefined;
}

/** The settings whose change loses `section` and all after it. */
export function settingsKey({ settings }: Prompt, section?: SectionName): string {
  let key = '';
  for (const { name, value, loses, mayBeDefault } of settings)
    if ((section ?? loses) === loses && value !== undefined && !mayBeDefault) key += `${name}=${value}\n`;
  return key;
}

/** The way to a prompt in the tree: a key for each block that the model reads. It grows with the history. */
export class PrefixPath {
  readonly keys: string[] = [];
  /** Nothing for a key that stands for settings, or for a step within a text. */
  readonly blocks: (Block | undefined)[] = [];
  /** `tokens[n]` is the size of the prefix of `n` keys. */
  readonly tokens: number[] = [0];
  /** How many keys there are up to the end of each section. */
  readonly ends: Record<SectionName, number> = { tools: 0, system: 0, history: 0 };
  entryPoints: EntryPoint[] = [];
  /** For each section, how many keys there are up to each count of its blocks. */
  private readonly lengths: Record<SectionName, number[]> = { tools: [], system: [], history: [] };
  private counted = 0;
  private history: Block[] = [];
  private readonly entersTexts: boolean;

  /** Starts with the tools and system text. `before` is that of `TokenCounts`. */
  constructor(request: CheckedRequest, before: number[]) {
    this.entersTexts = request.prompt.cache.writes === 'everywhere';
    for (const name of request.prompt.cache.order) {
      const settings = settingsKey(request.prompt, name);
      if (settings) this.add(settings, undefined, this.tokens.at(-1) as number);
      this.lengths[name].push(this.keys.length);
      if (name !== 'history') this.addNewBlocks(name, request[name].blocks, before);
    }
  }

  /** The request's history begins with the one that was added last. */
  extend(request: CheckedRequest, before: number[]): this {
    const { order, writes, lifetime, automaticMarker } = request.prompt.cache;
    this.replaceBlocks(request.prompt.history.blocks);
    this.addNewBlocks('history', request.prompt.history.blocks, before);
    const pointAt = (length: number, ttl: string | undefined): EntryPoint => ({
      length,
      lifetime: secondsOf(ttl) ?? lifetime,
    });
    this.entryPoints = [];
    for (const name of writes === 'everywhere' ? [] : order)
      for (const { covers, ttl } of sectionOf(request, name).markers)
        this.entryPoints.push(pointAt(this.lengths[name][covers] as number, ttl));
    if (writes !== 'at-markers' || automaticMarker)
      this.entryPoints.push(pointAt(this.keys.length, automaticMarker?.ttl));
    return this;
  }

  /** A message that came again without its marker has new blocks, and the old ones would keep their bytes in memory. */
  private replaceBlocks(history: Block[]): void {
    const lengths = this.lengths.history;
    for (let index = sharedLength(this.history, history); index < this.history.length; index++) {
      const place = (lengths[index + 1] as number) - 1;
      if (this.blocks[place] === this.history[index]) this.blocks[place] = history[index];
    }
    this.history = history;
  }

  private addNewBlocks(name: SectionName, blocks: Block[], before: number[]): void {
    const lengths = this.lengths[name];
    for (let index = lengths.length - 1; index < blocks.length; index++) {
      const block = blocks[index] as Block;
      const tokens = before[++this.counted] as number;
      // Thinking that the host has dropped counts no tokens, and leaves a prefix that differs from the one before.
      const isDropped = block.kind === 'thinking' && tokens === before[this.counted - 1];
      if (!block.unread && !isDropped) {
        if (this.entersTexts) this.addSteps(block, tokens);
        this.add(block.key, block, tokens);
      }
      lengths.push(this.keys.length);
    }
    this.ends[name] = this.keys.length;
  }

  private addSteps(block: Block, tokensAtEnd: number): void {
    const { keys, share } = stepsIn(block);
    const start = this.tokens.at(-1) as number;
    for (let step = 1; step <= keys.length; step++)
      this.add(keys[step - 1] as string, undefined, start + Math.floor(step * share * (tokensAtEnd - start)));
  }

  private add(key: string, block: Block | undefined, tokens: number): void {
    this.keys.push(key);
    this.blocks.push(block);
    this.tokens.push(tokens);
  }
}

/** What the tree needs of a path. A caller may try other entry points on it. */
export type MarkedPath = Pick<PrefixPath, 'keys' | 'blocks' | 'tokens' | 'entryPoints'>;
