// How a model counts tokens.
import { remembering } from '../../support/remember';
import type { FormatName } from '../format-names';
import { COLUMNS, FITTED_RATES } from './fitted';
import { type Media, mediaCounter } from './media';
import type { TokenRates } from './rates';
import { templateOf } from './templates';

export interface Counting {
  rates: TokenRates;
  keepsThinking: boolean;
  mediaTokens(media: Media): number;
}

const countings = remembering((model) =>
  remembering((format): Counting => {
    const { name, keepsThinking = false } = templateOf(model, format as FormatName);
    const rates = Object.fromEntries(COLUMNS.map((column, i) => [column, FITTED_RATES[name][i]])) as TokenRates;
    return { rates, keepsThinking, mediaTokens: mediaCounter(model) };
  }),
);

export function countingOf(model: string, format: FormatName): Counting {
  return countings(model)(format);
}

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
