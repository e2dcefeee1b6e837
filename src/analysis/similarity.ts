import { type Block, partOf } from '../wire/block';
import { textOf } from '../wire/json';

const SAMPLE = 4000;

function wordsOf(blocks: Block[]): Set<string> {
  const texts = blocks.map((block) => textOf(partOf(block).content));
  const sample = texts.map((text) =>
    text.length > 2 * SAMPLE ? `${text.slice(0, SAMPLE)} ${text.slice(-SAMPLE)}` : text,
  );
  return new Set(
    sample
      .join(' ')
      .toLowerCase()
      .split(/[\s!-/:-@[-`{-~]+/)
      .filter(Boolean),
  );
}

/** Whether one looks like an edit of the other: most words of the shorter stand in the longer. */
export function areAlike(a: Block[], b: Block[]): boolean {
  const [fewer, more] = [wordsOf(a), wordsOf(b)].sort((x, y) => x.size - y.size) as [Set<string>, Set<string>];
  return fewer.size > 0 && [...fewer].filter((word) => more.has(word)).length >= 0.6 * fewer.size;
}
