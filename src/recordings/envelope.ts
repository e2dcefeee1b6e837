// One JSON entry: a bare body, `{url, headers, body}` as `--emit` writes it, or a HAR entry.

import { readBodyAt } from '../formats/read-body';
import { tryParseJson } from '../json/parse';
import { endOfValue, OPEN_OBJECT, parseSpan, QUOTE } from '../json/spans';
import {
  asNumber,
  asObject,
  asString,
  type Json,
  type JsonObject,
  type MaybeJson,
  textOf,
  valueAt,
} from '../json/value';
import type { Body } from '../wire/body';
import type { Capture } from '../wire/capture';
import { safeUrl } from '../wire/credentials';
import type { PieceStore } from '../wire/pieces';
import { headersOf, restartOf, statusOf, timeOf } from './entry';
import { gunzipBody } from './gzip';

/** HAR content. Polly writes base64 as a JSON array of chunks. */
function harBytes(content: MaybeJson): Buffer | undefined {
  const text = asString(valueAt(content, 'text'));
  if (text === undefined || valueAt(content, 'encoding') !== 'base64')
    return text === undefined ? text : Buffer.from(text);
  const chunks = text.startsWith('[') ? [tryParseJson(text)].flat() : [text];
  return gunzipBody(Buffer.concat(chunks.map((chunk) => Buffer.from(asString(chunk) ?? '', 'base64'))));
}

const NO_BODY = Buffer.alloc(0);

function whole(bytes: Buffer, start: number, pieces: Body): Capture {
  return { body: bytes.subarray(start, start + pieces.size), pieces };
}

/** Fills in what an envelope says of its request. What an inner envelope said stands. */
function describe(capture: Capture, fields: JsonObject, response: Json | undefined): Capture {
  const { restart, conversation } = fields;
  const url = asString(fields.url ?? fields.uri);
  const target = capture.target ?? asString(fields.target);
  const step = asNumber(fields.step);
  const harContent = response === undefined ? undefined : valueAt(response, 'content');
  return {
    body: capture.body,
    pieces: capture.pieces,
    url: capture.url ?? (url && safeUrl(url)),
    method: capture.method ?? asString(fields.method),
    headers: capture.headers ?? headersOf(fields.headers),
    time: capture.time ?? timeOf(fields.startedDateTime ?? fields.time ?? fields.timestamp),
    response: capture.response ?? (asObject(harContent).text === undefined ? response : () => harBytes(harContent)),
    conversation: capture.conversation ?? (conversation == null ? undefined : textOf(conversation)),
    status: capture.status ?? statusOf(fields) ?? statusOf(response),
    script: capture.script ?? asString(fields.script),
    source: capture.source ?? asString(fields.source),
    target,
    step: capture.step ?? (target !== undefined && Number.isInteger(step) ? step : undefined),
    restart: capture.restart ?? restartOf(restart),
    line: undefined,
  };
}

/** HAR's `postData`. Its text is nearly always plain, and is then read without being parsed. */
function readPostData(bytes: Buffer, start: number, store: PieceStore): [Capture, number] {
  let text: Buffer = NO_BODY;
  const { fields, size } = readBodyAt(bytes, start, store, (key, at) => {
    if (key !== 'text' || bytes[at] !== QUOTE) return undefined;
    const [content, end] = store.strings.read(bytes, at);
    text = content;
    return end;
  });
  return [
    { body: (fields.encoding === 'base64' && harBytes({ ...fields, text: text.toString() })) || text },
    start + size,
  ];
}

/** Returns the entry that starts at `start`, and its end. */
export function readEnvelope(bytes: Buffer, start: number, store: PieceStore, nested = false): [Capture, number] {
  let inner: Capture | undefined;
  let response: Json | undefined;
  const envelope = readBodyAt(bytes, start, store, (key, at) => {
    const first = bytes[at];
    let end: number | undefined;
    if (key === 'body' && first === OPEN_OBJECT) {
      inner = whole(bytes, at, readBodyAt(bytes, at, store));
      end = at + inner.body.length;
    } else if (key === 'body' && first === QUOTE) {
      const [body, stringEnd] = store.strings.read(bytes, at);
      [inner, end] = [{ body }, stringEnd];
    } else if (key === 'response') {
      end = endOfValue(bytes, at);
      response = parseSpan(bytes, at, end) as Json;
    } else if (key === 'postData' && first === OPEN_OBJECT) [inner, end] = readPostData(bytes, at, store);
    else if (key === 'request' && first === OPEN_OBJECT && !nested) [inner, end] = readEnvelope(bytes, at, store, true);
    return end;
  });
  const { fields, prompt, size } = envelope;
  // In a bare body, `conversation` and the like are the provider's fields and not a recorder's.
  const isBare = !inner && prompt.size > 0;
  const capture = inner ?? (isBare ? whole(bytes, start, envelope) : { body: NO_BODY });
  return [describe(capture, isBare ? { url: fields.url ?? fields.uri } : fields, response), start + size];
}
