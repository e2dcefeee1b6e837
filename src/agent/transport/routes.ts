// Requests that generate nothing, and so need no script.
import type { JsonObject } from '../../json/value';

/** `serial` is unique within a run. */
type PlainPost = (facts: { tokens: number; serial: number }) => JsonObject;

const POSTS: [path: RegExp, answer: PlainPost][] = [
  [/\/messages\/count_tokens$/, ({ tokens }) => ({ input_tokens: tokens })],
  [/\/responses\/input_tokens$/, ({ tokens }) => ({ object: 'response.input_tokens', input_tokens: tokens })],
  [/:countTokens$/, ({ tokens }) => ({ totalTokens: tokens })],
  [/\/count-tokens$/, ({ tokens }) => ({ inputTokens: tokens })],
  [/\/conversations$/, ({ serial }) => ({ id: `conv_${serial}`, object: 'conversation', metadata: {} })],
];

/** How to answer a token count, or the opening of a conversation on the server. */
export function plainPostAt(path: string): PlainPost | undefined {
  return POSTS.find(([pattern]) => pattern.test(path))?.[1];
}

/** The providers share this path, so an entry has the fields of each. */
function modelEntry(id: string): JsonObject {
  return { id, name: `models/${id}`, object: 'model', type: 'model', display_name: id, created: 0, owned_by: 'system' };
}

/** A list of `models`, one model, or a probe of whether the server is there. A client may take the list's first. */
export function answerToGet(path: string, models: string[]): JsonObject | undefined {
  if (/^(\/v1|\/api\/hello)?$/.test(path)) return {};
  const [isModels, id] = /\/models(?:\/([^/]+))?$/.exec(path) ?? [];
  if (!isModels) return undefined;
  return id
    ? modelEntry(id)
    : { object: 'list', data: (models.length ? models : ['scripted']).map(modelEntry), models: [], has_more: false };
}

/** It takes the body of a Responses request, and answers with a summary. */
export const COMPACTION_PATH = /\/responses\/compact$/;
