import { asArray, asNumber, asObject, asString, type JsonObject, valueAt } from '../../json/value';
import type { AnswerReader } from '../format';
import { readInputItem } from './read';

/** A stream's last event holds the whole response. */
const responseIn = (event: JsonObject): JsonObject => asObject(event.response ?? event);

export const answer: AnswerReader = {
  usage(event) {
    const { usage } = responseIn(event);
    return {
      input_tokens: asNumber(valueAt(usage, 'input_tokens')),
      cached_tokens: asNumber(valueAt(usage, 'input_tokens_details', 'cached_tokens')),
    };
  },

  turn(events) {
    const response = events.map(responseIn).findLast(({ id, output }) => id ?? output);
    return { id: asString(response?.id), items: asArray(response?.output), reader: readInputItem };
  },
};
