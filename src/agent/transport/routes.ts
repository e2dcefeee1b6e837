// What a path means, beside the generating routes that `formats/endpoint` knows.

import type { JsonObject } from '../../json/value';

/** `serial` is unique within a run. */
type Errand = (facts: { tokens: number; serial: number }) => JsonObject;

const ERRANDS: [path: RegExp, answer: Errand][] = [
  [/\/messages\/count_tokens$/, ({ tokens }) => ({ input_tokens: tokens })],
  [/\/responses\/input_tokens$/, ({ tokens }) => ({ object: 'response.input_tokens', input_tokens: tokens })],
  [/:countTokens$/, ({ tokens }) => ({ totalTokens: tokens })],
  [/\/count-tokens$/, ({ tokens }) => ({ inputTokens: tokens })],
  [/\/conversations$/, ({ serial }) => ({ id: `conv_${serial}`, object: 'conversation', metadata: {} })],
];

/** How to answer a request that generates nothing. */
export function errandAt(path: string): Errand | undefined {
  return ERRANDS.find(([pattern]) => pattern.test(path))?.[1];
}
