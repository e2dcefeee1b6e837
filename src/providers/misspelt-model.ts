// A model that is not recognised gets no facts and no price, so a typo in its name turns checks off. A new version is
// no typo, so names are compared by their words alone: `gtp-7.1` is one swap away from `gpt`, which the price table has.
import { isTypo } from '../support/near-miss';
import { factsOf } from './models';
import { isListedModel, listedModels } from './prices';

/** Open weights have countless offspring whose real names are near misses, such as LLaVA and Mixtral. */
const OPEN_FAMILIES = new Set(['llama', 'mistral', 'qwen']);

const WORD = /[a-z]+/g;

/** Without a router's or a region's prefix, a revision and version digits. */
function wordsOf(name: string): string[] {
  return name.replace(/^.*\/|^([a-z-]+\.)+|-v\d.*|-latest$/g, '').match(WORD) ?? [];
}

let known: { names: Set<string>; words: Set<string> } | undefined;

function isClosedFamily(name: string): boolean {
  const { family } = factsOf(name);
  return family !== undefined && !OPEN_FAMILIES.has(family);
}

/** The name that was likely meant, if this one is a near miss. */
export function intendedModel(written: string): string | undefined {
  const name = written.toLowerCase();
  if (isListedModel(name)) return undefined;
  if (!known) {
    const all = listedModels().map(wordsOf);
    known = { names: new Set(all.map(String)), words: new Set(all.flat()) };
  }
  const { names, words } = known;
  const respelled = wordsOf(name)
    .filter((word) => !words.has(word))
    .flatMap((word) => [...words].filter((it) => isTypo(word, it)).map((it) => name.replace(word, it)));
  // As in `gpt5.6`, which no family's pattern takes.
  const hyphenated = factsOf(name).family ? [] : [name.replace(/_/g, '-').replace(/(?<=[a-z]{3})(?=\d)/, '-')];
  return [...respelled, ...hyphenated].find((it) => names.has(String(wordsOf(it))) && isClosedFamily(it));
}
