// Reads a recorded response: JSON, server-sent events, or an AWS event stream, gzipped or not.

import { endOfValue } from '../json/spans';
import { asArray, asString, isObject, type Json, type JsonObject, stringify } from '../json/value';
import { LIMITS } from '../support/limits';
import { itemReader } from '../wire/block';
import type { Capture } from '../wire/capture';
import { Piece } from '../wire/pieces';
import type { Answer, Prompt, Usage } from '../wire/prompt';
import { FORMATS } from './index';

function parsed(text: string): JsonObject[] {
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

/** A frame is two lengths and a checksum, headers, the payload, and a checksum. */
function* framePayloads(bytes: Buffer): Generator<string> {
  for (let at = 0; at + 16 <= bytes.length; ) {
    const length = bytes.readUInt32BE(at);
    if (length < 16) return;
    const payload = bytes.toString('utf8', at + 12 + bytes.readUInt32BE(at + 4), at + length - 4);
    // InvokeModel wraps each event once more.
    const wrapped = payload.includes('"bytes"') ? asString(parsed(payload)[0]?.bytes) : undefined;
    yield wrapped ? Buffer.from(wrapped, 'base64').toString() : payload;
    at += length;
  }
}

function payloadsOf(bytes: Buffer): string[] {
  if (bytes[0] === 0) return [...framePayloads(bytes)];
  const text = bytes.toString();
  return /^\s*[{[]/.test(text) ? [text] : Array.from(text.matchAll(/^data:(.*)/gm), ([, data]) => data as string);
}

function eventsOf(response: Capture['response'], wanted: (payload: string) => boolean): JsonObject[] {
  if (typeof response === 'function')
    return payloadsOf(response() ?? Buffer.alloc(0))
      .filter(wanted)
      .flatMap(parsed);
  if (typeof response === 'string') return eventsOf(() => Buffer.from(response), wanted);
  if (!isObject(response)) return asArray(response).filter(isObject);
  return response.body === undefined ? [response] : eventsOf(response.body, wanted);
}

export function readAnswer({ response }: Capture, prompt: Prompt): Answer | undefined {
  if (response == null) return undefined;
  const reader = FORMATS[prompt.format].answer;
  const events = eventsOf(response, (payload) => prompt.storesAnswer || payload.includes('"usage'));
  const usage: Partial<Usage> = {};
  for (const event of events) {
    const { input_tokens, cached_tokens } = reader.usage(event);
    // A stream's figures are cumulative, and a later event may leave some out.
    usage.input_tokens = Math.max(input_tokens ?? 0, usage.input_tokens ?? 0);
    if (cached_tokens !== undefined) usage.cached_tokens = Math.max(cached_tokens, usage.cached_tokens ?? 0);
  }
  const turn = prompt.storesAnswer ? reader.turn?.(events) : undefined;
  const blocks = turn?.items.flatMap((item) => itemReader(turn.reader)(new Piece(Buffer.from(stringify(item)))).blocks);
  return { id: turn?.id, usage: usage.input_tokens ? (usage as Usage) : undefined, blocks: blocks ?? [] };
}
