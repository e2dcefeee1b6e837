import { diffWordsWithSpace } from 'diff';
import { excerpt } from '../check/compare/block-change';
import { firstDifference } from '../check/compare/culprits';
import type { WordChange } from './report';

const CONTEXT = 40;
const LONGEST_RUN = 240;
const MOST_RUNS = 24;
const MOST_EDITS = 400;

function shorten({ change, text }: WordChange, index: number, { length }: WordChange[]): WordChange {
  const room = change === 'same' ? CONTEXT : LONGEST_RUN / 2;
  const [head, tail] = [
    change === 'same' && index === 0 ? 0 : room,
    change === 'same' && index === length - 1 ? 0 : room,
  ];
  const short = text.length <= head + tail + 8 ? text : `${text.slice(0, head)}…${text.slice(text.length - tail)}`;
  // The copy mends a surrogate pair that was cut in two.
  return { change, text: Buffer.from(short).toString() };
}

export interface Sides {
  before: string;
  after: string;
  words?: WordChange[];
}

/** Both texts around their first difference. */
export function excerptTexts(before: string, after: string): Sides {
  const at = firstDifference(before, after);
  return { before: excerpt(before, at), after: excerpt(after, at) };
}

/** The excerpts, and a word-level diff with the unchanged stretches cut short. */
export function compareTexts(before: string, after: string): Sides {
  const sides = excerptTexts(before, after);
  const edits = diffWordsWithSpace(before, after, { maxEditLength: MOST_EDITS });
  if (!edits) return sides;
  const runs = edits.map(
    ({ added, removed, value }): WordChange => ({
      change: added ? 'added' : removed ? 'removed' : 'same',
      text: value,
    }),
  );
  // Two texts with little in common read better one above the other.
  const kept = runs.reduce((sum, { change, text }) => sum + (change === 'same' ? text.trim().length : 0), 0);
  if (kept < Math.min(before.length, after.length) / 3) return sides;
  const words = runs.slice(0, MOST_RUNS).map(shorten);
  return { ...sides, words: runs.length > MOST_RUNS ? [...words, { change: 'same', text: '…' }] : words };
}
