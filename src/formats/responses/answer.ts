// Source: openai 7.83.0.

import { asArray, asObject, asString, type JsonObject } from '../../json/value';
import type { AnswerReader } from '../format';
import { latestCount, latestText, membersOf, usageOf } from '../shared/usage';
import { readInputItem } from './read';

/** A stream's last event holds the whole response. */
const responseIn = (event: JsonObject): JsonObject => asObject(event.response ?? event);

function serverEditIn({ output, input_transformations }: JsonObject): string | undefined {
  if (asArray(output).some((item) => asObject(item).type === 'compaction')) return 'compaction';
  const removal = asArray(input_transformations)
    .map(asObject)
    .find(({ action }) => action === 'removed');
  return removal && `${asString(removal.type) ?? 'item'}_removed`;
}

export const answer: AnswerReader = {
  cacheReport(events) {
    const responses = events.map(responseIn);
    const usages = membersOf(responses, 'usage');
    const details = membersOf(usages, 'input_tokens_details');
    return {
      usage: usageOf(
        latestCount(usages, ['input_tokens']),
        latestCount(details, ['cached_tokens']),
        latestCount(details, ['cache_write_tokens']),
      ),
      longWrittenTokens: latestCount(details, ['cache_write_tokens_details', 'ttl_12h_tokens']),
      missReason: latestText(responses, ['prompt_cache_diagnostics', 'reason']),
      serverEdit: responses.map(serverEditIn).find(Boolean),
    };
  },

  turn(events) {
    const response = events.map(responseIn).findLast(({ id, output }) => id ?? output);
    return { id: asString(response?.id), items: asArray(response?.output), reader: readInputItem };
  },
};
