import { textOf } from '../../json/value';
import { type Block, partOf } from '../../wire/block';
import { findCulprit } from '../compare/culprits';

const SAMPLE = 4000;
const ALIKE = 0.6;
/** Space, and ASCII and East Asian punctuation: where there are no spaces, clauses stand in for words. */
const SEPARATORS = /[\s!-/:-@[-`{-~\u3001-\u303f\uff01-\uff0f\uff1a-\uff1f]+/;

const textIn = (block: Block): string => textOf(partOf(block).content);

function wordsOf(blocks: Block[]): Set<string> {
  const texts = blocks.map(textIn);
  const sample = texts.map((text) =>
    text.length > 2 * SAMPLE ? `${text.slice(0, SAMPLE)} ${text.slice(-SAMPLE)}` : text,
  );
  return new Set(sample.join(' ').toLowerCase().split(SEPARATORS).filter(Boolean));
}

/** The share of the shorter one's words that stand in the longer. */
function overlap(a: Block[], b: Block[]): number {
  const [fewer, more] = [wordsOf(a), wordsOf(b)].sort((x, y) => x.size - y.size) as [Set<string>, Set<string>];
  return fewer.size && [...fewer].filter((word) => more.has(word)).length / fewer.size;
}

/** Whether one may be an edit of the other. */
export function areAlike(a: Block[], b: Block[]): boolean {
  return overlap(a, b) >= ALIKE;
}

/** Stock openings, such as "You are a helpful assistant.", are shorter than this. */
const SHORTEST_TEMPLATE = 48;

/** Whether both start or end with the same passage, as a template does however much is filled into it. */
export function shareTemplate(a: Block[], b: Block[]): boolean {
  const [one, other] = [a, b].map((blocks) => blocks.map(textIn).join('\n')) as [string, string];
  return (
    one.length >= SHORTEST_TEMPLATE &&
    (other.startsWith(one.slice(0, SHORTEST_TEMPLATE)) || other.endsWith(one.slice(-SHORTEST_TEMPLATE)))
  );
}

/** Whether one is the other with something added, cut or stamped anew. Two fillings of a template are only alike. */
export function isTouchUp(a: Block, b: Block): boolean {
  const share = overlap([a], [b]);
  return share === 1 || (share >= ALIKE && findCulprit(textIn(a), textIn(b)) === 'timestamp');
}
