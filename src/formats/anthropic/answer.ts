import { tryParseJson } from '../../json/parse';
import { asArray, asNumber, asObject, asString, type JsonObject } from '../../json/value';
import type { AnswerReader } from '../format';
import { readMessage } from './read-blocks';

const messageIn = (event: JsonObject): JsonObject => asObject(event.message ?? event);

function streamedContent(events: JsonObject[]): JsonObject[] {
  const blocks: JsonObject[] = [];
  for (const { type, content_block, delta } of events) {
    if (type === 'content_block_start') blocks.push({ ...asObject(content_block) });
    const block = blocks.at(-1);
    if (type !== 'content_block_delta' || !block) continue;
    for (const key of ['text', 'thinking', 'signature', 'partial_json']) {
      const added = asString(asObject(delta)[key]);
      if (added) block[key] = (asString(block[key]) ?? '') + added;
    }
  }
  return blocks.map(({ partial_json, ...block }) =>
    partial_json ? { ...block, input: tryParseJson(partial_json as string) } : block,
  );
}

export const answer: AnswerReader = {
  usage(event) {
    const usage = asObject(messageIn(event).usage);
    const cached_tokens = asNumber(usage.cache_read_input_tokens);
    const uncached = asNumber(usage.input_tokens);
    // Here `input_tokens` leaves out what was read from or written to the cache.
    const written = asNumber(usage.cache_creation_input_tokens) ?? 0;
    return {
      input_tokens: uncached === undefined ? undefined : uncached + written + (cached_tokens ?? 0),
      cached_tokens,
    };
  },

  turn(events) {
    const message = events.map(messageIn).find(({ id }) => id);
    const content = [...asArray(message?.content), ...streamedContent(events)];
    return {
      id: asString(message?.id),
      items: content.length ? [{ role: 'assistant', content }] : [],
      reader: readMessage,
    };
  },
};
