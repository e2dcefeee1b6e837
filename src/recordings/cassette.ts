// VCR cassettes, as vcrpy, pydantic-ai, LangChain, go-vcr, httpmock and the Ruby and R libraries write them.
import { isUtf8 } from 'node:buffer';
import { readBody } from '../formats/read-body';
import { parseJson } from '../json/parse';
import { JsonError } from '../json/spans';
import { asArray, asObject, asString, isObject, type JsonObject, type MaybeJson, stringify } from '../json/value';
import type { Capture } from '../wire/capture';
import { safeUrl } from '../wire/credentials';
import type { PieceStore } from '../wire/pieces';
import { type Batches, type Entry, headersOf, NO_BODY, RecordingError, statusOf, timeOf } from './entry';
import { gunzipBody, unpackResponse } from './gzip';
import { hasSortedKeys } from './logs/key-order';
import type { Window } from './window';
import { Binary, loadYaml, type YamlDocument } from './yaml';

function bodyOf(message: JsonObject, restore: (text: string) => string): Buffer | undefined {
  const written = message.parsed_body ?? message.body ?? message.json_body ?? message.content;
  const wrapper = message.parsed_body || written instanceof Binary ? {} : asObject(written);
  const encoded = asString(
    message.body_encoding === 'base64' ? written : (wrapper.base64_string ?? message.body_base64),
  );
  const body: unknown = 'string' in wrapper ? wrapper.string : written;
  if (encoded) return gunzipBody(Buffer.from(restore(encoded), 'base64'));
  if (body instanceof Binary) return gunzipBody(body.decode(restore));
  if (typeof body === 'string') return Buffer.from(restore(body));
  return isObject(body) || Array.isArray(body) ? Buffer.from(restore(stringify(body))) : undefined;
}

function responseOf(response: JsonObject, { restore, hasLifted }: YamlDocument): Capture['response'] {
  // Writing a parsed body out only to parse it again is needed just to put lifted text back.
  return isObject(response.parsed_body) && !hasLifted
    ? [response.parsed_body]
    : () => unpackResponse(bodyOf(response, restore) ?? NO_BODY);
}

function captureOf(interaction: MaybeJson, line: number | undefined, document: YamlDocument): Entry {
  const { restore } = document;
  const { request, response, recorded_at } = asObject(interaction);
  if (!isObject(request)) return { malformed: 'this entry has no request', line };
  const url = asString(request.uri ?? request.url ?? request.path);
  return {
    body: bodyOf(request, restore) ?? NO_BODY,
    url: url && safeUrl(restore(url)),
    method: asString(request.method),
    headers: headersOf(request.headers ?? request.header),
    time: timeOf(recorded_at),
    response: isObject(response) ? responseOf(response, document) : undefined,
    status: statusOf(response),
    line,
  };
}

/** pydantic-ai's recorder and rig's write a body anew, with its keys sorted. */
function noteSortedKeys(capture: Capture, store: PieceStore): void {
  try {
    capture.pieces = readBody(capture.body, store);
    if (hasSortedKeys(capture.pieces)) capture.losses = ['keys-sorted'];
  } catch (error) {
    // Whoever reads the body next says what is wrong with it.
    if (!(error instanceof JsonError)) throw error;
  }
}

function interactionsOf(cassette: JsonObject): MaybeJson[] {
  const { interactions, http_interactions, requests, responses, when, then } = cassette;
  if (when) return [{ request: when, response: then }];
  const paired = asArray(requests).map((request, index) => ({ request, response: asArray(responses)[index] }));
  const listed = asArray(interactions ?? http_interactions ?? paired);
  // Recorders of WebSocket frames and gRPC calls use the same top-level key.
  return listed.some((interaction) => isObject(asObject(interaction).request)) ? listed : [];
}

function* entriesOf(document: YamlDocument, store: PieceStore): Generator<Entry> {
  const { value, firstLine, lines } = document;
  const cassette = asObject(value);
  for (const [index, interaction] of interactionsOf(cassette).entries()) {
    const entry = captureOf(interaction, cassette.when ? firstLine : lines[index], document);
    const { parsed_body } = asObject(asObject(interaction).request);
    if ('body' in entry && (parsed_body || cassette.when)) noteSortedKeys(entry, store);
    yield entry;
  }
}

/** Files that were joined with `cat` keep their byte-order marks, which YAML would take for part of a key. */
function withoutInnerMarks(bytes: Buffer): Buffer {
  return bytes.includes('\ufeff') ? Buffer.from(bytes.toString().replaceAll('\n\ufeff', '\n')) : bytes;
}

export async function* readYamlCassette(window: Window, store: PieceStore): Batches {
  const bytes = await window.rest('the cassette');
  if (!isUtf8(bytes)) throw new RecordingError('the file is not UTF-8 text; save it as UTF-8');
  for (const document of await loadYaml(withoutInnerMarks(bytes))) yield entriesOf(document, store);
}

export async function* readJsonCassette(window: Window, store: PieceStore): Batches {
  const bytes = await window.rest('the cassette');
  try {
    yield entriesOf({ value: parseJson(bytes), lines: [], hasLifted: false, restore: (text) => text }, store);
  } catch (error) {
    if (!(error instanceof JsonError)) throw error;
    throw new RecordingError(error.message, bytes.toString('latin1', 0, error.offset).split('\n').length);
  }
}
