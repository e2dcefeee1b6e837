// Predicts a request's tokens. Each block was tallied when it was first read, so this only applies the model's rates.
import { type Counting, countingOf } from '../../providers/tokens';
import type { TokenRates } from '../../providers/tokens/rates';
import { remembering } from '../../support/remember';
import type { Block } from '../../wire/block';
import type { Prompt, SectionName } from '../../wire/prompt';
import type { Section } from '../../wire/section';
import { type Tally, tallyOf } from '../../wire/tally';
import type { CheckedRequest } from '../request';

/** A request's tokens, predicted from its body. */
export interface TokenCounts {
  /**
   * `before[i]` is the size of the prefix that ends before block `i`, counting every block in cache order.
   * The request that goes on from this one may add to the list.
   */
  before: number[];
  /** The whole prompt, with what the host adds after the last block. */
  input: number;
}

/** The opening of the answer. Claude's usage shows it: three tokens stay uncached after a marker on the last block. */
const CLOSING_TOKENS = 3;

/** Encrypted text that is no thinking, such as a search result or a compaction, is base64 of about its own length. */
const SEALED_CHARACTERS_PER_TOKEN = 6;

/** The types that the formats' readers give to the tools that a client defines. */
const OWN_TOOLS = new Set(['function', 'custom', 'namespace', undefined]);

/** A tool that the provider defines. */
export const isHosted = ({ type }: Block): boolean => !OWN_TOOLS.has(type);

function definitionTokens(tally: Tally, rates: TokenRates): number {
  return tally.tools * rates.tool + tally.properties * rates.property + tally.keywords * rates.keyword;
}

function tallyTokens(tally: Tally, { rates, mediaTokens }: Counting): number {
  let tokens = tally.text * rates.text + tally.digits * rates.digit + tally.members * rates.member;
  if (tally.media) for (const media of tally.media) tokens += mediaTokens(media);
  return tokens + definitionTokens(tally, rates);
}

function blockTokens(block: Block, counting: Counting, readsThinking: boolean): number {
  const { kind, tally, index } = block;
  const { rates } = counting;
  const sealedThought = readsThinking ? (tally.sealed * rates.sealed) / 100 : 0;
  if (kind === 'thinking') return sealedThought + (readsThinking ? tally.text * rates.thought : 0);
  const tokens = tallyTokens(tally, counting);
  if (kind === 'tool') return tokens + (isHosted(block) ? rates.hostedTool : 0);
  // Gemini puts its encrypted thinking on a call or a text.
  if (kind === 'call') return tokens + sealedThought + rates.call / 2;
  if (kind === 'text') return tokens + sealedThought + (index === 0 ? rates.message : 0);
  return tokens + tally.sealed / SEALED_CHARACTERS_PER_TOKEN + (kind === 'result' ? rates.call / 2 : 0);
}

const deferredBySection = new WeakMap<Section, Map<string, Tally[]>>();

/** The deferred definitions that each name loads: a tool's own, or those of a whole group. */
function deferredIn(tools: Section): Map<string, Tally[]> {
  const known = deferredBySection.get(tools);
  if (known) return known;
  const byName = new Map<string, Tally[]>();
  for (const { name, group, tally } of tools.blocks.flatMap((block) => block.tally.deferred ?? [])) {
    for (const key of group === undefined ? [name] : [name, group])
      byName.set(key, [...(byName.get(key) ?? []), tally]);
  }
  deferredBySection.set(tools, byName);
  return byName;
}

/** A block that loads a tool by name stands for its definition, unless an earlier block did. */
function loadedTokens({ events = [] }: Block, tools: Section, loaded: Set<Tally>, counting: Counting): number {
  let tokens = 0;
  for (const { action, name, deferred } of events) {
    if (deferred || (action !== 'enable' && action !== 'define')) continue;
    for (const tally of deferredIn(tools).get(name) ?? []) {
      // A block that carries the definition has it in its own tally.
      if (action === 'enable' && !loaded.has(tally)) tokens += tallyTokens(tally, counting);
      loaded.add(tally);
    }
  }
  return tokens;
}

/** The settings that add text to the prompt, by their names in every format. */
const additionOf = remembering((name): 'output' | 'forcedChoice' | 'thinking' | undefined => {
  if (/format$|response_?(json_?)?schema$/i.test(name)) return 'output';
  if (/tool_?choice$/i.test(name)) return 'forcedChoice';
  return /thinking(\.type)?$/.test(name) ? 'thinking' : undefined;
});

const outputTally = remembering((format): Tally => {
  // Converse has the schema as a string of JSON.
  const schema = JSON.parse(format, (key, value) =>
    key === 'schema' && typeof value === 'string' ? { description: value } : value,
  );
  return tallyOf({ schema });
});

/** What the settings add. It stands at the start of the first section that a change of the setting loses. */
function settingTokens({ settings }: Prompt, section: SectionName, counting: Counting): number {
  const { rates } = counting;
  let tokens = 0;
  for (const { name, value, loses } of settings) {
    if (loses !== section || value === undefined) continue;
    const addition = additionOf(name);
    if (addition === 'thinking' && value.includes('enabled')) tokens += rates.thinking;
    if (addition === 'forcedChoice' && /"(any|tool)"/.test(value)) tokens += rates.forcedChoice;
    if (addition !== 'output') continue;
    const { text, properties, keywords } = outputTally(value);
    if (properties || text) tokens += rates.output + text * rates.outputText + keywords * rates.outputKeyword;
  }
  return tokens;
}

/** The index of the first history block whose thinking the model still reads. */
function thinkingKeptFrom({ cache, history }: Prompt, { keepsThinking }: Counting): number {
  if (!(cache.stripsThinking ?? !keepsThinking)) return 0;
  return history.blocks.findLastIndex(({ role, kind }) => role === 'user' && kind !== 'result');
}

/** Counts the tools and system text once, and then a history as it grows. */
export class TokenCounter {
  readonly before: number[] = [0];
  private readonly closing: number;
  private tokens: number;
  private historyLength = 0;
  private loaded: Set<Tally> | undefined = undefined;
  /** The first history block whose thinking is in the count. */
  private firstThought: number | undefined = undefined;

  constructor(
    request: CheckedRequest,
    private readonly counting: Counting,
  ) {
    const { rates } = counting;
    this.closing = Math.min(CLOSING_TOKENS, rates.request);
    this.tokens = rates.request - this.closing;
    for (const name of request.prompt.cache.order) {
      this.tokens += settingTokens(request.prompt, name, counting);
      if (name === 'history') break;
      const { blocks } = request[name];
      if (name === 'tools' && blocks.length) this.tokens += rates.toolUse;
      for (let i = 0; i < blocks.length; i++)
        this.add(blocks[i] as Block, true, name === 'tools' ? undefined : request.tools);
    }
  }

  /** False once the host drops thinking that was counted. */
  stillHolds({ prompt }: CheckedRequest): boolean {
    return this.firstThought === undefined || this.firstThought >= thinkingKeptFrom(prompt, this.counting);
  }

  /** The request's history begins with the one that was counted last. */
  count({ prompt, tools }: CheckedRequest): TokenCounts {
    const { blocks } = prompt.history;
    for (let keptFrom: number | undefined; this.historyLength < blocks.length; this.historyLength++) {
      const block = blocks[this.historyLength] as Block;
      const thinks = block.kind === 'thinking' || block.tally.sealed > 0;
      if (thinks) keptFrom ??= thinkingKeptFrom(prompt, this.counting);
      const readsThinking = thinks && this.historyLength >= (keptFrom as number);
      if (readsThinking) this.firstThought ??= this.historyLength;
      this.add(block, readsThinking, tools);
    }
    return { before: this.before, input: Math.round(this.tokens + this.closing) };
  }

  /** `tools` has the definitions that the block may load. */
  private add(block: Block, readsThinking: boolean, tools: Section | undefined): void {
    if (!block.unread) this.tokens += blockTokens(block, this.counting, readsThinking);
    if (block.events && tools) {
      this.loaded ??= new Set();
      this.tokens += loadedTokens(block, tools, this.loaded, this.counting);
    }
    this.before.push(Math.round(this.tokens));
  }
}

export function countTokens(request: CheckedRequest, counting: Counting = countingOf(request.prompt)): TokenCounts {
  return new TokenCounter(request, counting).count(request);
}
