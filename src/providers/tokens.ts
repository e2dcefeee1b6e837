import { remembering } from '../support/remember';

/** Median bytes of compact JSON per reported token, in public recordings with prompts above 3,000 tokens. */
const BYTES_PER_TOKEN: [family: RegExp, ratio: number][] = [
  [/claude/i, 3.47],
  [/gemini/i, 4.24],
  [/gpt|^o\d/i, 4.4],
];
const OTHER_FAMILIES = 4;

export const bytesPerToken: (model: string) => number = remembering((model) => {
  return BYTES_PER_TOKEN.find(([family]) => family.test(model))?.[1] ?? OTHER_FAMILIES;
});
