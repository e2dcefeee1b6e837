// A text as hashes of its words and phrases, which are much quicker to make and to compare than the words themselves.
import { mixHash } from '../../wire/section';

const isDigit = (code: number): boolean => code >= 0x30 && code <= 0x39;

/** All but space, and ASCII and East Asian punctuation: where there are no spaces, clauses stand in for words. */
function isInWord(code: number): boolean {
  if (code <= 0xa0) return (code >= 0x61 && code <= 0x7a) || isDigit(code);
  return !(
    (code >= 0x3000 && code <= 0x303f) ||
    (code >= 0xff01 && code <= 0xff0f) ||
    (code >= 0xff1a && code <= 0xff1f)
  );
}

const ANY_NUMBER = 0;
/** Of a longer text, only half this many characters at each end are split into words. */
export const MOST_CHARACTERS = 4000;

/** Case does not count. With `masksNumbers`, all numbers and ids are one word. */
export function wordsOf(text: string, masksNumbers = false): number[] {
  const half = MOST_CHARACTERS / 2;
  const lower = (text.length > MOST_CHARACTERS ? `${text.slice(0, half)} ${text.slice(-half)}` : text).toLowerCase();
  const words: number[] = [];
  for (let at = 0; at < lower.length; at++) {
    const start = at;
    let hash = 0;
    let hasDigit = false;
    for (; at < lower.length && isInWord(lower.charCodeAt(at)); at++) {
      hash = mixHash(hash, lower.charCodeAt(at));
      hasDigit ||= isDigit(lower.charCodeAt(at));
    }
    if (at > start) words.push(hasDigit && masksNumbers ? ANY_NUMBER : hash);
  }
  return words;
}

/** One change leaves a text of fewer words hardly a phrase in common with the original. */
const FEWEST_WORDS_FOR_PHRASES = 8;
/** Two texts that are half alike have none of this many in common about once in 600 times. */
const SAMPLES = 16;

/** Of two sorted lists. */
function countShared(a: Int32Array, b: Int32Array): number {
  let count = 0;
  for (let i = 0, j = 0; i < a.length && j < b.length; ) {
    const difference = (a[i] as number) - (b[j] as number);
    if (difference === 0) count++;
    if (difference <= 0) i++;
    if (difference >= 0) j++;
  }
  return count;
}

/** The shares of two texts that are in both, from 0 to 1. */
export interface Shares {
  ofShorter: number;
  ofLonger: number;
}

/** What a text says, whatever its order and its numbers. A phrase is three words in a row. */
export class Wording {
  /** Both are sorted. The words are kept only for a text that may be compared by them. */
  private readonly phrases: Int32Array;
  private readonly words: Int32Array;

  constructor(text: string) {
    const words = wordsOf(text, true);
    this.phrases = new Int32Array(Math.max(0, words.length - 2));
    for (let i = 0; i < this.phrases.length; i++)
      this.phrases[i] = mixHash(
        mixHash(mixHash(words[i] as number, words[i + 1] as number), words[i + 2] as number),
        0,
      );
    this.phrases.sort();
    this.words = new Int32Array(words.length < 2 * FEWEST_WORDS_FOR_PHRASES ? words : []).sort();
  }

  /** Its lowest hashes. They are a fair sample, and a text that is much like this one picks many of the same. */
  get samples(): number[] {
    const lowest = new Set<number>();
    for (let i = 0; i < this.phrases.length && lowest.size < SAMPLES; i++) lowest.add(this.phrases[i] as number);
    return [...lowest, ...new Set(this.words)];
  }

  sharesWith(other: Wording): Shares {
    const isShort = Math.max(this.phrases.length, other.phrases.length) + 2 < FEWEST_WORDS_FOR_PHRASES;
    const [a, b] = isShort ? [this.words, other.words] : [this.phrases, other.phrases];
    const shared = countShared(a, b);
    return {
      ofShorter: shared / (Math.min(a.length, b.length) || 1),
      ofLonger: shared / (Math.max(a.length, b.length) || 1),
    };
  }
}
