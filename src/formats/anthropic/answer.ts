// Source: @anthropic-ai/sdk 1.25.0.

import { tryParseJson } from '../../json/parse';
import { asArray, asNumber, asObject, asString, type JsonObject, type MaybeJson, valueAt } from '../../json/value';
import { sumOf } from '../../support/collections';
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

function compactionsIn(usage: MaybeJson): JsonObject[] {
  return asArray(valueAt(usage, 'iterations'))
    .map(asObject)
    .filter(({ type }) => type === 'compaction');
}

function serverEditIn(message: JsonObject): string | undefined {
  const [edit] = asArray(valueAt(message, 'context_management', 'applied_edits'));
  const compacted = compactionsIn(message.usage).length > 0;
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
    // The top-level figures leave out the prompt that a compaction read, which is billed too.
    const compactions = compactionsIn(usages.findLast(({ iterations }) => iterations));
    const count = (...path: string[]): number | undefined => {
      const own = latestCount(usages, path);
      return own === undefined ? own : own + sumOf(compactions, (it) => asNumber(valueAt(it, ...path)));
    };
    return {
      usage: summedUsage(count('input_tokens'), count('cache_read_input_tokens'), count('cache_creation_input_tokens')),
      longWrittenTokens: count('cache_creation', 'ephemeral_1h_input_tokens'),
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
