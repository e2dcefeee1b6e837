// What the formats look at to recognise a body.

import { asObject, asString, type JsonObject } from '../../json/value';
import { factsOf, isRouted } from '../../providers/models';
import type { FamilyName } from '../../providers/models/facts';
import { type Body, piecesOf } from '../../wire/body';

export function hasKey(body: Body, ...keys: string[]): boolean {
  return keys.some((key) => body.keys.includes(key));
}

/** The first element of a list that holds prompt. Empty if there is none. */
export function firstOf(body: Body, key: string): JsonObject {
  return asObject(piecesOf(body, key)[0]?.value);
}

/** The body names a model of this family as its vendor does, not as a router would. */
export function namesModelOf(body: Body, family: FamilyName): boolean {
  const model = asString(body.fields.model) ?? '';
  return factsOf(model).family === family && !isRouted(model);
}

/** Embeddings, moderation and speech take a `model` and an `input` too. */
export function asksModelAboutInput(body: Body): boolean {
  const model = asString(body.fields.model);
  return model ? body.prompt.has('input') && !/embed|moderation|tts|rerank/i.test(model) : false;
}
