// Steps that every format's reader of responses takes.

import { asNumber, asString, isObject, type JsonObject, type MaybeJson, valueAt } from '../../json/value';
import type { Usage } from '../../wire/prompt';

/**
 * The last value that an event has at one of these paths, the first path winning within an event.
 * A stream's figures are cumulative, and a later event may leave one out, or give null or 0 for it.
 */
function latest(events: JsonObject[], paths: string[][]): MaybeJson {
  let found: MaybeJson;
  for (const event of events) {
    for (let index = paths.length - 1; index >= 0; index--) {
      const value = valueAt(event, ...(paths[index] as string[]));
      if (value || found == null) found = value;
    }
  }
  return found;
}

export const latestCount = (events: JsonObject[], ...paths: string[][]): number | undefined =>
  asNumber(latest(events, paths));

export const latestText = (events: JsonObject[], ...paths: string[][]): string | undefined =>
  asString(latest(events, paths));

/** The objects that the events hold under `key`. */
export function membersOf(events: JsonObject[], key: string): JsonObject[] {
  return events.map((event) => event[key]).filter(isObject);
}

/** Nothing, if the response has no count of the prompt. */
export function usageOf(input?: number, cached?: number, written?: number): Usage | undefined {
  if (!input) return undefined;
  const usage: Usage = { input_tokens: input };
  if (cached !== undefined) usage.cached_tokens = cached;
  if (written !== undefined) usage.written_tokens = written;
  return usage;
}

/** For a host whose input count leaves out what was read from the cache and what was written to it. */
export function summedUsage(uncached?: number, cached?: number, written?: number): Usage | undefined {
  return uncached === undefined ? undefined : usageOf(uncached + (cached ?? 0) + (written ?? 0), cached, written);
}
