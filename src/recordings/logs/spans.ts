// OpenTelemetry spans and log records. Their attributes are a list of `{key, value: {stringValue}}` in OTLP, and a
// plain object in most exports. Some hold the body as it was sent, and others a neutral form of its messages.
import { usageOf } from '../../formats/shared/usage';
import { parseJsonSpan } from '../../json/parse';
import { OPEN_ARRAY } from '../../json/spans';
import { asArray, asObject, asString, type Json, type JsonObject, objectOf, stringify } from '../../json/value';
import type { Capture, Loss } from '../../wire/capture';
import { NO_BODY, timeOf } from '../entry';
import { originOf } from './addresses';
import { bytesOf, firstByte, type Member, memberNamed } from './members';
import { neutralRequest } from './neutral';

/** Attributes that only these conventions have. */
const CONVENTION = /"(gen_ai\.(operation\.name|input\.messages|prompt\.0\.role)|ai\.(operationId|prompt\.messages))"/;

export function isSpan(members: Member[]): boolean {
  const attributes = memberNamed(members, 'attributes');
  if (!attributes) return members.some(({ key }) => CONVENTION.test(`"${key}"`));
  const text = bytesOf(attributes).toString('latin1');
  return firstByte(attributes) === OPEN_ARRAY ? /^\[\s*\{\s*"(key|value)"/.test(text) : CONVENTION.test(text);
}

function plainValue(wrapped: Json | undefined): Json | undefined {
  const { arrayValue, kvlistValue, intValue, stringValue, doubleValue, boolValue } = asObject(wrapped);
  if (arrayValue) return asArray(asObject(arrayValue).values).map((it) => plainValue(it) ?? null);
  if (kvlistValue) return plainAttributes(asArray(asObject(kvlistValue).values));
  return typeof intValue === 'string' ? Number(intValue) : (stringValue ?? intValue ?? doubleValue ?? boolValue);
}

function plainAttributes(list: Json[]): JsonObject {
  return objectOf(list.map(asObject).map(({ key, value }) => [asString(key) ?? '', plainValue(value)]));
}

/** A span as one flat record. */
export function flatSpan({ bytes, start, end }: Member): JsonObject {
  const { attributes, body, events, ...span } = asObject(parseJsonSpan(bytes, start, end as number));
  const plain = (written: Json | undefined): JsonObject =>
    Array.isArray(written) ? plainAttributes(written) : asObject(written);
  const ofEvents = asArray(events).map((event) => plain(asObject(event).attributes));
  return Object.assign({ message: plainValue(body) }, ...ofEvents, span, plain(attributes));
}

/** An agent's span repeats the messages of the calls below it. */
const MODEL_CALL = /^(chat|generate_content|text_completion)$|\.do(Generate|Stream)$/;

/** Nothing if the span follows neither convention, and may hold a body somewhere. */
export function spanRequest(span: JsonObject): Capture | undefined {
  const operation = asString(span['ai.operationId'] ?? span['gen_ai.operation.name']);
  if (operation !== undefined && !MODEL_CALL.test(operation)) return { body: NO_BODY };
  const request = neutralRequest(span);
  if (!request) {
    const hasBody = 'input.value' in span || operation === undefined;
    return hasBody ? undefined : { body: NO_BODY, losses: ['request-missing'] };
  }
  const first = (...keys: string[]): Json | undefined => keys.map((key) => span[key]).find((it) => it != null);
  const count = (...keys: string[]): number | undefined =>
    first(...keys) == null ? undefined : Number(first(...keys));
  const provider = asString(first('gen_ai.provider.name', 'ai.model.provider', 'gen_ai.system')) ?? '';
  const losses: Loss[] = ['wire-format', ...request.losses];
  return {
    body: request.body ? Buffer.from(stringify(request.body)) : NO_BODY,
    url: `${originOf(provider.toLowerCase())}/v1/chat/completions`,
    time: timeOf(first('startTimeUnixNano', 'timeUnixNano', 'start_time', 'startTime', 'timestamp')),
    conversation: asString(first('gen_ai.conversation.id', 'session.id')),
    usage: usageOf(
      count('gen_ai.usage.input_tokens', 'ai.usage.inputTokens', 'gen_ai.usage.prompt_tokens', 'ai.usage.promptTokens'),
      count(
        'gen_ai.usage.cache_read.input_tokens',
        'ai.usage.cachedInputTokens',
        'gen_ai.usage.cache_read_input_tokens',
      ),
      count('gen_ai.usage.cache_creation.input_tokens', 'ai.usage.inputTokenDetails.cacheWriteTokens'),
    ),
    losses: request.body ? losses : ['request-missing'],
  };
}
