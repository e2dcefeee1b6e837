// A host that caches every prefix also reads the start of a text that differs further on, such as a document with a new
// question after it. So a long text has a key in the tree for each step along it, before its own.
import { digest } from '../../json/digest';
import { asObject, textOf } from '../../json/value';
import { ensure } from '../../support/collections';
import { type Block, partOf } from '../../wire/block';

/** About 30 tokens, which is what a prediction may fall short by. */
const STEP_CHARACTERS = 128;
/** Less than this is a template's wording, and too little to matter if part of it is shared. */
export const FEWEST_DOCUMENT_TOKENS = 256;

export function isDocument({ kind, tally }: Block): boolean {
  return kind === 'text' && tally.text >= FEWEST_DOCUMENT_TOKENS;
}

export interface TextSteps {
  keys: string[];
  /** The share of the text that one step is. */
  share: number;
}

const NO_STEPS: TextSteps = { keys: [], share: 0 };
const known = new WeakMap<Block, TextSteps>();

function cutIntoSteps(block: Block): TextSteps {
  const { content, value } = partOf(block);
  const text = textOf(content ?? value);
  // What stands before the text, such as the name of its role.
  const { key: label } = digest(block.role, { ...asObject(value), text: undefined });
  const keys: string[] = [];
  for (let end = STEP_CHARACTERS; end <= text.length; end += STEP_CHARACTERS)
    keys.push(digest(label, text.slice(end - STEP_CHARACTERS, end)).key);
  return { keys, share: STEP_CHARACTERS / text.length };
}

export function stepsIn(block: Block): TextSteps {
  return isDocument(block) ? ensure(known, block, () => cutIntoSteps(block)) : NO_STEPS;
}
