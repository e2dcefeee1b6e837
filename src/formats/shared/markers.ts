// Where a simulated request puts its cache markers.
//
// A host writes an entry at each marker, and looks for an older entry only a few positions back from one. So after a
// turn that adds more than that, such as a load of 30 tools, the newest marker cannot reach what the last request
// wrote. A second marker stays where that request ended:
//
//   user (marker) | call | result | 30 additions (marker)

import { asArray, type Json, type JsonObject } from '../../json/value';
import type { PlannedRequest, Turn } from '../../resolver/conversation';

/** Nothing where the model needs no marker, or the settings remove it. A lifetime that they set holds for each one. */
export function cacheControl({ resolution, settings }: PlannedRequest): Json | undefined {
  const { route, cacheTerms, format } = resolution.target;
  const isTaken = route.markers && (format === 'anthropic' || cacheTerms.writes === 'at-markers');
  if (!isTaken || settings.cache_control === null) return undefined;
  return { type: 'ephemeral', ...(settings.cache_control as JsonObject | undefined) };
}

/** At the top level the marker follows the conversation, with no change to earlier bytes. */
export function topLevelMarker(request: PlannedRequest): Json | undefined {
  return request.resolution.target.route.markers === 'top-level' ? cacheControl(request) : undefined;
}

export function contentMarker(request: PlannedRequest): Json | undefined {
  return request.resolution.target.route.markers === 'in-content' ? cacheControl(request) : undefined;
}

export function markLastPart(message: JsonObject, request: PlannedRequest): JsonObject {
  const cache_control = cacheControl(request);
  const parts = asArray(message.content);
  if (!cache_control) return message;
  // An empty result has no part, as Claude refuses an empty one. Gateways take the marker on the message too.
  if (!parts.length) return { ...message, cache_control };
  return { ...message, content: parts.with(-1, { ...(parts.at(-1) as JsonObject), cache_control }) };
}

/** A run of calls takes one position, and so does a run of results. */
function positionsIn(turn: Turn): number {
  if (turn.kind === 'user') return turn.texts.length + turn.attachments.length;
  if (turn.kind === 'results') return 1 + turn.additions.length + (turn.notice ? 1 : 0);
  const count = (kind: string): number => turn.parts.filter((part) => part.kind === kind).length;
  return count('thinking') + count('text') + 2 * count('server-search') + Math.min(count('call'), 1);
}

/** The indexes of the turns that end with a marker, in order. */
export function turnsToMark({ resolution, history, turnsSent = 0 }: PlannedRequest): number[] {
  const { route, cacheTerms } = resolution.target;
  const added = history.slice(turnsSent).reduce((sum, turn) => sum + positionsIn(turn), 0);
  const isOutOfReach = turnsSent > 0 && added >= (cacheTerms.lookback ?? Number.POSITIVE_INFINITY);
  return [...(isOutOfReach ? [turnsSent - 1] : []), ...(route.markers === 'in-content' ? [history.length - 1] : [])];
}
