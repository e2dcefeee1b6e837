// Whether a recorded response is an error, and whose fault it is.
// The status alone cannot say: Gemini answers a wrong key with 400, and Anthropic an empty balance. Nor can the
// error's type: OpenAI calls a wrong key an `invalid_request_error`. So the status, the codes and the words all count.

import { asNumber, asObject, asString, isObject, type JsonObject, type MaybeJson, textOf } from '../json/value';
import type { Answer } from '../wire/prompt';

const INVALID_STATUSES = new Set([400, 413, 422]);

/** Types and codes that blame the request, for an error with no status, as in a stream. */
const BLAMES_REQUEST = /invalid[_ ]?(request|argument)|validation|bad_?request|request_too_large|context_length/i;

/** Codes that blame the account, the region, a content filter or the model's own output. */
const CODE_BLAMES_OTHER =
  /api_?key|auth|permission|quota|billing|rate_?limit|precondition|content_?filter|policy|not_?found|tool_use_failed|json_validate_failed/i;
const MESSAGE_BLAMES_OTHER =
  /api[ _-]?key|credit balance|usage limits?|rate limit|security token|organization (has been|must be)|not (allowed|authorized) (for|to)/i;

/** The error that an event holds, wherever its format puts it. */
function errorIn(event: JsonObject): JsonObject | undefined {
  const error = event.error ?? asObject(event.response).error;
  if (isObject(error)) return error;
  if (error) return { code: event.code, message: error };
  // AWS names the exception in `__type`.
  if (event.__type) return { type: event.__type, message: event.message ?? event.Message };
  return event.type === 'error' || event.object === 'error' ? event : undefined;
}

function httpStatus(value: MaybeJson): number | undefined {
  const status = asNumber(value) ?? Number(asString(value));
  return status >= 400 && status < 600 ? status : undefined;
}

export function readFailure(events: JsonObject[], recordedStatus: number | undefined): Answer['failure'] {
  const error = events.map(errorIn).find(Boolean);
  if (!error && !httpStatus(recordedStatus)) return undefined;
  const { type, code, status: statusName, message, Message, detail, metadata } = error ?? events[0] ?? {};
  const status = httpStatus(recordedStatus) ?? httpStatus(code) ?? httpStatus(statusName);
  const codes = [type, code, statusName].map(textOf).join(' ');
  // OpenRouter has the upstream's own words under `metadata.raw`.
  const words = textOf(asObject(metadata).raw ?? message ?? Message ?? detail ?? undefined);
  const invalid =
    (status ? INVALID_STATUSES.has(status) : BLAMES_REQUEST.test(codes)) &&
    !CODE_BLAMES_OTHER.test(codes) &&
    !MESSAGE_BLAMES_OTHER.test(words);
  // The other errors' words are of no use to a verdict, and may quote the key.
  return invalid ? { invalid, message: words || undefined } : { invalid };
}
