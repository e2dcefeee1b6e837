// A section is made once for the same pieces, and a history is made from the one before it and the messages that are
// new. Either is found again through its last piece.
import { sharedLength } from '../support/collections';
import type { Piece } from './pieces';
import { itemAt, Section, type Stretch, sliceOf } from './section';

/** Whether `stretch` stands where `known` does, and begins with all of its pieces. */
function startsWith(stretch: Stretch, known: Stretch): boolean {
  const isAligned =
    stretch.pointer === known.pointer && stretch.first === known.first && stretch.reader === known.reader;
  return isAligned && sharedLength(stretch.pieces, known.pieces) === known.pieces.length;
}

function sameStretches(a: Stretch[], b: Stretch[]): boolean {
  return a.length === b.length && a.every((it, i) => it.pieces.length === b[i]?.pieces.length && startsWith(it, b[i]));
}

/** There is one for each way in which a format can leave a section out. */
const emptySections: Section[] = [];

/** The same object for the same pieces, so that work on tools and system text is done once and not per request. */
export function sharedSection(stretches: Stretch[]): Section {
  let last: Piece | undefined;
  for (let i = 0; i < stretches.length; i++) last = stretches[i]?.pieces.at(-1) ?? last;
  const known = last ? last.section : emptySections.find((it) => sameStretches(it.stretches, stretches));
  if (known && sameStretches(known.stretches, stretches)) return known;
  const section = new Section(stretches);
  if (last) last.section = section;
  else emptySections.push(section);
  return section;
}

/** Goes on from the longest section that `stretch` is known to begin with, and takes its place. */
function grownSection(stretch: Stretch): Section {
  const { pieces } = stretch;
  let start: Section | undefined;
  for (let length = pieces.length; length > 0 && !start; length--) {
    const piece = pieces[length - 1] as Piece;
    const known = piece.section?.stretches;
    if (known?.length !== 1 || known[0]?.pieces.length !== length || !startsWith(stretch, known[0])) continue;
    if (length === pieces.length) return piece.section as Section;
    start = piece.section;
    piece.section = undefined;
  }
  const section = new Section([stretch], start);
  if (pieces.length) (pieces[pieces.length - 1] as Piece).section = section;
  return section;
}

/** Clients mark the newest message, or the newest two of the user's, and send them again without the marker. */
const MOVING_MESSAGES = 3;

export function historySection(stretch: Stretch): Section {
  const { length } = stretch.pieces;
  let settled = Math.max(0, length - MOVING_MESSAGES);
  while (settled < length && !itemAt(stretch, settled).markers.length) settled++;
  const start = grownSection(sliceOf(stretch, 0, settled));
  return settled === length ? start : new Section([stretch], start);
}
