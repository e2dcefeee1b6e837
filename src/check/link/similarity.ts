// How much two texts have in common.
import { ensure } from '../../support/collections';
import { type Block, textIn } from '../../wire/block';
import type { Section } from '../../wire/section';
import { findCulprit, firstDifference, sharedEnd } from '../compare/culprits';

/** Of a longer text, only this many characters at each end are split into words. */
const SAMPLE = 4000;
/** Space, and ASCII and East Asian punctuation: where there are no spaces, clauses stand in for words. */
const SEPARATORS = /[\s!-/:-@[-`{-~\u3001-\u303f\uff01-\uff0f\uff1a-\uff1f]+/;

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

/**
 * `trimmed`: only the space around them differs. `retouched`: one is the other with something added, cut or stamped anew.
 * Two fillings of a template are `alike`.
 */
export function compareMessages(a: Block, b: Block): 'trimmed' | 'retouched' | 'alike' | 'different' {
  const [before, after] = [textIn(a), textIn(b)];
  if (before && before.trim() === after.trim()) return 'trimmed';
  const [fewer, more] = [wordsOf(before), wordsOf(after)].sort((x, y) => x.length - y.length) as [string[], string[]];
  const [one, other] = [new Set(fewer), new Set(more)];
  const share = countShared(one, other) / Math.min(one.size, other.size);
  if (!(share >= ALIKE)) return 'different';
  // A lone "hi" or "no" is somewhere in many a text, but rarely opens or ends it.
  const isByChance = fewer.length === 1 && fewer[0] !== more[0] && fewer[0] !== more.at(-1);
  return (share === 1 && !isByChance) || findCulprit(before, after) === 'timestamp' ? 'retouched' : 'alike';
}

/** A text, with its words found only if someone asks. */
class Passage {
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

const systemTexts = new WeakMap<Section, Passage>();

function systemTextOf(system: Section): Passage {
  const read = (): string[] => system.blocks.filter(({ unread }) => !unread).map(textIn);
  return ensure(systemTexts, system, () => new Passage(read().join('\n')));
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

const PROBES = { count: 16, length: 32 };

/** Estimates how many characters of `text` are also in `other`, by looking for evenly spaced pieces of it. */
function probedLength(text: string, other: string): number {
  if (text.length < PROBES.length) return 0;
  let found = 0;
  for (let probe = 0.5; probe < PROBES.count; probe++) {
    const at = Math.floor((probe * (text.length - PROBES.length)) / PROBES.count);
    if (other.includes(text.slice(at, at + PROBES.length))) found++;
  }
  return (text.length * found) / PROBES.count;
}

/** What two texts have in common letter for letter: at their ends, and between those as `inMiddle` counts it. */
function sharedLetters(one: string, other: string, inMiddle = probedLength): SharedText {
  const [shorter, longer] = one.length < other.length ? [one, other] : [other, one];
  const start = firstDifference(shorter, longer);
  const end = sharedEnd(shorter, longer, shorter.length - start);
  const passage = Math.max(start, end);
  if (!shorter) return { ofShorter: Number(!longer), ofLonger: Number(!longer), passage };
  const middleOf = (text: string): string => text.slice(start, text.length - end);
  const shared = start + end + inMiddle(middleOf(shorter), middleOf(longer));
  return { ofShorter: shared / shorter.length, ofLonger: shared / longer.length, passage };
}

export function sharedSystemText(oneSection: Section, otherSection: Section): SharedText {
  const [one, other] = [systemTextOf(oneSection), systemTextOf(otherSection)];
  // A long text takes too long to split into words.
  if (Math.max(one.text.length, other.text.length) > 2 * SAMPLE) return sharedLetters(one.text, other.text);
  // Most texts that vary do so in one place.
  const ends = sharedLetters(one.text, other.text, () => 0);
  if (ends.ofLonger > 0.9 || !one.text || !other.text) return ends;
  const [a, b] = [one.parts, other.parts];
  const unit = Math.max(a.words.size, b.words.size) < FEWEST_WORDS_FOR_PHRASES ? 'words' : 'phrases';
  const sizes = [a[unit].size || 1, b[unit].size || 1];
  const shared = countShared(a[unit], b[unit]);
  return { ofShorter: shared / Math.min(...sizes), ofLonger: shared / Math.max(...sizes), passage: ends.passage };
}

/** Two tables of other numbers have all their words in common, so only letters count here. */
export function sharedMessageText(one: Block, other: Block): SharedText {
  return sharedLetters(textIn(one), textIn(other));
}
