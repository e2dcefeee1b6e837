// A recorded response as a list of JSON objects: one for a plain body, and one for each event of a stream.

import { createParser } from 'eventsource-parser';
import { endOfValue } from '../json/spans';
import { asArray, asString, isObject, type Json, type JsonObject } from '../json/value';
import { LIMITS } from '../support/limits';
import type { Capture } from '../wire/capture';

/** Which events of a stream are worth parsing. */
type EventFilter = (payload: string) => boolean;

function objectsIn(text: string): JsonObject[] {
  try {
    // Refuses nesting beyond the limit, which a shorter text cannot reach.
    if (text.length > 2 * LIMITS.nesting) endOfValue(Buffer.from(text.trimStart()), 0);
    const value: Json = JSON.parse(text);
    return isObject(value) ? [value] : asArray(value).filter(isObject);
  } catch {
    // A response is only a witness beside the verdict, so one that cannot be read is passed over.
    return [];
  }
}

/** A frame of an AWS event stream is two lengths and a checksum, headers, the payload, and a checksum. */
function* framePayloads(bytes: Buffer): Generator<string> {
  for (let at = 0; at + 16 <= bytes.length; ) {
    const length = bytes.readUInt32BE(at);
    if (length < 16) return;
    const payloadStart = at + 12 + bytes.readUInt32BE(at + 4);
    const payload = bytes.toString('utf8', payloadStart, at + length - 4);
    // Only the headers say that a frame is an error, such as a `validationException`.
    const exception = /[a-z][A-Za-z]{1,60}Exception/.exec(bytes.toString('latin1', at + 12, payloadStart))?.[0];
    // InvokeModel wraps each event once more.
    const wrapped = payload.includes('"bytes"') ? asString(objectsIn(payload)[0]?.bytes) : undefined;
    if (exception) yield JSON.stringify({ error: { ...objectsIn(payload)[0], type: exception } });
    else yield wrapped ? Buffer.from(wrapped, 'base64').toString() : payload;
    at += length;
  }
}

function eventsInText(text: string, wanted: EventFilter): JsonObject[] {
  const start = text.trimStart();
  if (/^[{[]/.test(start)) return objectsIn(start);
  const payloads: string[] = [];
  // Recorders trim the blank line that ends the last event.
  createParser({ onEvent: ({ data }) => payloads.push(data) }).feed(`${start}\n\n`);
  return payloads.filter(wanted).flatMap(objectsIn);
}

export function eventsOf(response: Capture['response'], wanted: EventFilter): JsonObject[] {
  if (typeof response === 'function') {
    const bytes = response() ?? Buffer.alloc(0);
    const isFramed = bytes[0] === 0;
    return isFramed ? [...framePayloads(bytes)].filter(wanted).flatMap(objectsIn) : eventsInText(`${bytes}`, wanted);
  }
  if (typeof response === 'string') return eventsInText(response, wanted);
  if (!isObject(response)) return asArray(response).filter(isObject);
  return response.body === undefined ? [response] : eventsOf(response.body, wanted);
}
