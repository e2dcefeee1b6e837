// How much two texts have in common.
import { remembering } from '../../support/remember';
import { type Block, textIn } from '../../wire/block';
import type { Section } from '../../wire/section';
import { findCulprit, firstDifference, sharedEnd } from '../compare/culprits';
import { MOST_CHARACTERS, type Shares, Wording, wordsOf } from './words';

const ALIKE = 0.6;

/**
 * `trimmed`: only the space around them differs. `retouched`: one is the other with something added, cut or stamped anew.
 * Two fillings of a template are `alike`.
 */
export function compareMessages(a: Block, b: Block): 'trimmed' | 'retouched' | 'alike' | 'different' {
  const [before, after] = [textIn(a), textIn(b)];
  if (before && before.trim() === after.trim()) return 'trimmed';
  const [fewer, more] = [wordsOf(before), wordsOf(after)].sort((x, y) => x.length - y.length) as [number[], number[]];
  const [one, other] = [new Set(fewer), new Set(more)];
  const share = [...one].filter((word) => other.has(word)).length / Math.min(one.size, other.size);
  if (!(share >= ALIKE)) return 'different';
  // A lone "hi" or "no" is somewhere in many a text, but rarely opens or ends it.
  const isByChance = fewer.length === 1 && fewer[0] !== more[0] && fewer[0] !== more.at(-1);
  return (share === 1 && !isByChance) || findCulprit(before, after) === 'timestamp' ? 'retouched' : 'alike';
}

/** Enough for those that one new text is compared with. A log may have thousands that are still in use. */
const MOST_KEPT = 64;

export const systemTextOf: (system: Section) => string = remembering(
  ({ blocks }: Section) =>
    blocks
      .filter(({ unread }) => !unread)
      .map(textIn)
      .join('\n'),
  MOST_KEPT,
);

export const systemWordingOf: (system: Section) => Wording = remembering(
  (system: Section) => new Wording(systemTextOf(system)),
  MOST_KEPT,
);

/** How many characters two texts start with alike, and how many of the rest they end with alike. */
export function sharedEnds(one: string, other: string): [start: number, end: number] {
  const start = firstDifference(one, other);
  return [start, sharedEnd(one, other, Math.min(one.length, other.length) - start)];
}

const PROBES = { count: 16, length: 32 };

/** A piece that holds position `at`. It keeps to one line and the breaks around it, since lines may be reordered. */
function probeAt(text: string, at: number): string {
  const lineEnd = text.indexOf('\n', at) + 1 || text.length;
  const end = Math.min(at + PROBES.length, lineEnd);
  return text.slice(Math.max(0, end - PROBES.length, text.lastIndexOf('\n', at - 1)), end);
}

/** Estimates how many characters of `text` are also in `other`, by looking for evenly spaced pieces of it. */
function probedLength(text: string, other: string): number {
  if (text.length < PROBES.length) return 0;
  let found = 0;
  for (let probe = 0.5; probe < PROBES.count; probe++) {
    const at = Math.floor((probe * (text.length - PROBES.length)) / PROBES.count);
    if (other.includes(probeAt(text, at))) found++;
  }
  return (text.length * found) / PROBES.count;
}

/** The share of `text` that is in `other` letter for letter, as a cache needs it: two tables of other numbers differ. */
export function verbatimShare(text: string, other: string): number {
  const [start, end] = sharedEnds(text, other);
  const middleOf = (whole: string): string => whole.slice(start, whole.length - end);
  return (start + end + probedLength(middleOf(text), middleOf(other))) / (text.length || 1);
}

export function sharedSystemText(a: Section, b: Section): Shares {
  const [one, other] = [systemTextOf(a), systemTextOf(b)];
  const [shorter, longer] = one.length < other.length ? [one, other] : [other, one];
  if (longer.length <= MOST_CHARACTERS) return systemWordingOf(a).sharesWith(systemWordingOf(b));
  const ofShorter = verbatimShare(shorter, longer);
  return { ofShorter, ofLonger: (ofShorter * shorter.length) / longer.length };
}
