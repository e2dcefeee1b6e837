// How much two texts have in common.
import { textOf } from '../../json/value';
import { ensure } from '../../support/collections';
import { type Block, partOf } from '../../wire/block';
import type { Section } from '../../wire/section';
import { findCulprit, firstDifference } from '../compare/culprits';

/** Of a longer text, only this many characters at each end are split into words. */
const SAMPLE = 4000;
/** Space, and ASCII and East Asian punctuation: where there are no spaces, clauses stand in for words. */
const SEPARATORS = /[\s!-/:-@[-`{-~\u3001-\u303f\uff01-\uff0f\uff1a-\uff1f]+/;

export const textIn = (block: Block): string => textOf(partOf(block).content);

function wordsOf(text: string): string[] {
  const sample = text.length > 2 * SAMPLE ? `${text.slice(0, SAMPLE)} ${text.slice(-SAMPLE)}` : text;
  return sample.toLowerCase().split(SEPARATORS).filter(Boolean);
}

function countShared<T>(a: Set<T>, b: Set<T>): number {
  const [fewer, more] = a.size < b.size ? [a, b] : [b, a];
  let count = 0;
  for (const member of fewer) if (more.has(member)) count++;
  return count;
}

const ALIKE = 0.6;

/** `retouched`: one is the other with something added, cut or stamped anew. Two fillings of a template are `alike`. */
export function compareMessages(a: Block, b: Block): 'retouched' | 'alike' | 'different' {
  const [before, after] = [textIn(a), textIn(b)];
  const [one, other] = [new Set(wordsOf(before)), new Set(wordsOf(after))];
  const share = countShared(one, other) / Math.min(one.size, other.size);
  if (!(share >= ALIKE)) return 'different';
  return share === 1 || findCulprit(before, after) === 'timestamp' ? 'retouched' : 'alike';
}

/** A system text, with its words found only if someone asks. */
class SystemText {
  private found: { words: Set<string>; phrases: Set<string> } | undefined;

  constructor(readonly text: string) {}

  /** Numbers and ids count as one word, whatever they are. A phrase is three words in a row. */
  get parts(): { words: Set<string>; phrases: Set<string> } {
    if (this.found) return this.found;
    const words = wordsOf(this.text.replace(/(?<![\w:-])[a-z_:-]*\d[\w:-]*/gi, '0'));
    const phrases = words.slice(2).map((_, index) => words.slice(index, index + 3).join(' '));
    this.found = { words: new Set(words), phrases: new Set(phrases) };
    return this.found;
  }
}

const systemTexts = new WeakMap<Section, SystemText>();

function systemTextOf(system: Section): SystemText {
  const read = (): string[] => system.blocks.filter(({ unread }) => !unread).map(textIn);
  return ensure(systemTexts, system, () => new SystemText(read().join('\n')));
}

function sharedEnd(a: string, b: string, most: number): number {
  let length = 0;
  while (length < most && a.charCodeAt(a.length - 1 - length) === b.charCodeAt(b.length - 1 - length)) length++;
  return length;
}

export interface SharedText {
  /** The share of each text that is in both, from 0 to 1. */
  ofShorter: number;
  ofLonger: number;
  /** How many characters both start with, or both end with, whichever is more. */
  passage: number;
}

/** Texts of fewer words than this are compared word by word, since one change leaves them hardly a phrase in common. */
const FEWEST_WORDS_FOR_PHRASES = 8;

export function sharedSystemText(one: Section, other: Section): SharedText {
  const [a, b] = [systemTextOf(one), systemTextOf(other)];
  const [shorter, longer] = [Math.min(a.text.length, b.text.length), Math.max(a.text.length, b.text.length)];
  const start = firstDifference(a.text, b.text);
  const end = sharedEnd(a.text, b.text, shorter - start);
  const passage = Math.max(start, end);
  if (!shorter) return { ofShorter: Number(!longer), ofLonger: Number(!longer), passage };
  // Most texts that vary do so in one place, and then need no splitting into words.
  if (start + end > 0.9 * longer)
    return { ofShorter: (start + end) / shorter, ofLonger: (start + end) / longer, passage };
  const unit = Math.max(a.parts.words.size, b.parts.words.size) < FEWEST_WORDS_FOR_PHRASES ? 'words' : 'phrases';
  const sizes = [a.parts[unit].size || 1, b.parts[unit].size || 1];
  const shared = countShared(a.parts[unit], b.parts[unit]);
  return { ofShorter: shared / Math.min(...sizes), ofLonger: shared / Math.max(...sizes), passage };
}
