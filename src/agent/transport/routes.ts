// What a path means, beside the generating routes that `formats/endpoint` knows.

import type { JsonObject } from '../../json/value';
import { homeOf } from '../../providers';

/** Clients disagree on who adds `/v1`, so each pattern takes only the end of a path. */
const HOMES: [end: RegExp, base: string][] = [
  [/\/(projects\/[^/]+\/locations\/[^/]+\/)?publishers\/.+/, 'https://aiplatform.googleapis.com/v1'],
  [/\/model\/.+/, 'https://bedrock-runtime.us-east-1.amazonaws.com'],
  [/\/(tunedM|m)odels\/[^/]+:.+/, 'https://generativelanguage.googleapis.com/v1beta'],
  [/\/messages\b.*/, 'https://api.anthropic.com/v1'],
  [/\/openai\/(deployments\/|v1\/|responses).*/, 'https://example.openai.azure.com'],
];

/** The URL that a loopback request would have had at its provider. A port would make two runs differ. */
export function providerUrl(path: string, model: string): string {
  for (const [pattern, base] of HOMES) {
    const [end] = pattern.exec(path) ?? [];
    if (end) return base + end;
  }
  const [end = path] = /\/(responses|chat\/completions|conversations)\b.*/.exec(path) ?? [];
  // Other vendors' models must not be judged by the rules of OpenAI's own host.
  return homeOf('chat', model).routes.chat?.baseUrl + end;
}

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
