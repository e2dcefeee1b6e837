// One JSON entry: a bare body, `{url, headers, body}` as `--emit` writes it, or a HAR entry.
import { type Body, readBodyAt } from '../wire/body';
import type { Capture } from '../wire/capture';
import { safeUrl } from '../wire/credentials';
import { asNumber, asString, type Json, type MaybeJson, textOf, valueAt } from '../wire/json';
import { tryParseJson } from '../wire/parse';
import type { PieceStore } from '../wire/pieces';
import { endOfValue, OPEN_OBJECT, parseSpan } from '../wire/spans';
import { headersOf, timeOf } from './entry';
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

/** Returns the entry that starts at `start`, and its end. */
export function readEnvelope(bytes: Buffer, start: number, store: PieceStore, nested = false): [Capture, number] {
  let inner: Capture | undefined;
  let response: Json | undefined;
  const whole = (pieces: Body, at: number): Capture => ({ body: bytes.subarray(at, at + pieces.size), pieces });
  const envelope = readBodyAt(bytes, start, store, (key, at) => {
    let end: number | undefined;
    if (key === 'response') {
      end = endOfValue(bytes, at);
      response = parseSpan(bytes, at, end) as Json;
    } else if (key === 'body' && bytes[at] === OPEN_OBJECT) {
      inner = whole(readBodyAt(bytes, at, store), at);
      end = at + inner.body.length;
    } else if (key === 'request' && bytes[at] === OPEN_OBJECT && !nested)
      [inner, end] = readEnvelope(bytes, at, store, true);
    return end;
  });
  const end = start + envelope.size;
  const { fields } = envelope;
  const url = asString(fields.url ?? fields.uri);
  const text = asString(fields.body);
  if (!inner && envelope.prompt.size && text === undefined)
    return [{ ...whole(envelope, start), url: url && safeUrl(url), response }, end];

  const capture = inner ?? { body: text === undefined ? (harBytes(fields.postData) ?? NO_BODY) : Buffer.from(text) };
  const harContent = valueAt(response, 'content');
  const { restart, conversation } = fields;
  const step = asNumber(fields.step);
  capture.url ??= url && safeUrl(url);
  capture.method ??= asString(fields.method);
  capture.headers ??= headersOf(fields.headers);
  capture.time ??= timeOf(fields.startedDateTime ?? fields.time ?? fields.timestamp);
  capture.response ??= valueAt(harContent, 'text') === undefined ? response : () => harBytes(harContent);
  capture.conversation ??= conversation == null ? undefined : textOf(conversation);
  capture.source ??= asString(fields.source);
  capture.target ??= asString(fields.target);
  capture.step ??= capture.target !== undefined && Number.isInteger(step) ? step : undefined;
  capture.restart ??= restart === 'switch' || restart === 'compact' ? restart : undefined;
  return [capture, end];
}
