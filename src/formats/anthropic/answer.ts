// Source: @anthropic-ai/sdk 1.25.0.

import { tryParseJson } from '../../json/parse';
import { asArray, asObject, asString, type JsonObject, valueAt } from '../../json/value';
import type { AnswerReader } from '../format';
import { typeOf } from '../shared/reading';
import { latestCount, latestText, membersOf, summedUsage } from '../shared/usage';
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

/** These two say that there was nothing to compare the request with. */
const NO_DIAGNOSIS = ['previous_message_not_found', 'unavailable'];

function serverEditIn(message: JsonObject): string | undefined {
  const [edit] = asArray(valueAt(message, 'context_management', 'applied_edits'));
  const compacted = asArray(valueAt(message, 'usage', 'iterations')).some((it) => typeOf(it) === 'compaction');
  const dropped = asArray(message.input_transformations)
    .map(typeOf)
    .find((type) => type?.endsWith('_dropped'));
  return typeOf(edit) ?? (compacted ? 'compaction' : dropped);
}

export const answer: AnswerReader = {
  cacheReport(events) {
    const messages = events.map(messageIn);
    const usages = membersOf(messages, 'usage');
    const diagnosis = latestText(messages, ['diagnostics', 'cache_miss_reason', 'type']);
    return {
      usage: summedUsage(
        latestCount(usages, ['input_tokens']),
        latestCount(usages, ['cache_read_input_tokens']),
        latestCount(usages, ['cache_creation_input_tokens']),
      ),
      longWrittenTokens: latestCount(usages, ['cache_creation', 'ephemeral_1h_input_tokens']),
      missReason: diagnosis && NO_DIAGNOSIS.includes(diagnosis) ? undefined : diagnosis,
      serverEdit: messages.map(serverEditIn).find(Boolean),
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
