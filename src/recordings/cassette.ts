// VCR cassettes, as vcrpy, pydantic-ai, LangChain, go-vcr and the Ruby and R libraries write them.
import { isUtf8 } from 'node:buffer';
import { parseJson } from '../json/parse';
import { JsonError } from '../json/spans';
import { asArray, asObject, asString, isObject, type JsonObject, type MaybeJson, stringify } from '../json/value';
import { safeUrl } from '../wire/credentials';
import { type Entry, headersOf, RecordingError, statusOf, timeOf } from './entry';
import { gunzipBody } from './gzip';
import type { Window } from './window';
import { Binary, loadYaml, type YamlDocument } from './yaml';

function bodyOf(message: JsonObject, restore: (text: string) => string): Buffer | undefined {
  const written = message.parsed_body ?? message.body ?? message.content;
  const wrapper = message.parsed_body || written instanceof Binary ? {} : asObject(written);
  const encoded = asString(wrapper.base64_string);
  const body: unknown = 'string' in wrapper ? wrapper.string : written;
  if (encoded) return gunzipBody(Buffer.from(restore(encoded), 'base64'));
  if (body instanceof Binary) return gunzipBody(body.decode(restore));
  if (typeof body === 'string') return Buffer.from(restore(body));
  return isObject(body) || Array.isArray(body) ? Buffer.from(restore(stringify(body))) : undefined;
}

function captureOf(interaction: MaybeJson, line: number | undefined, restore: (text: string) => string): Entry {
  const { request, response, recorded_at } = asObject(interaction);
  if (!isObject(request)) return { malformed: 'this entry has no request', line };
  const url = asString(request.uri ?? request.url);
  return {
    body: bodyOf(request, restore) ?? Buffer.alloc(0),
    url: url && safeUrl(restore(url)),
    method: asString(request.method),
    headers: headersOf(request.headers),
    time: timeOf(recorded_at),
    response: isObject(response) ? () => bodyOf(response, restore) : undefined,
    status: statusOf(response),
    line,
  };
}

function* entriesOf({ value, lines, restore }: YamlDocument): Generator<Entry> {
  const { interactions, http_interactions, requests, responses } = asObject(value);
  const paired = asArray(requests).map((request, index) => ({ request, response: asArray(responses)[index] }));
  for (const [index, interaction] of asArray(interactions ?? http_interactions ?? paired).entries()) {
    yield captureOf(interaction, lines[index], restore);
  }
}

/** Files that were joined with `cat` keep their byte-order marks, which YAML would take for part of a key. */
function withoutInnerMarks(bytes: Buffer): Buffer {
  return bytes.includes('\ufeff') ? Buffer.from(bytes.toString().replaceAll('\n\ufeff', '\n')) : bytes;
}

export async function* readYamlCassette(window: Window): AsyncGenerator<Entry> {
  const bytes = await window.rest('the cassette');
  if (!isUtf8(bytes)) throw new RecordingError('the file is not UTF-8 text; save it as UTF-8');
  for (const document of await loadYaml(withoutInnerMarks(bytes))) yield* entriesOf(document);
}

export async function* readJsonCassette(window: Window): AsyncGenerator<Entry> {
  const bytes = await window.rest('the cassette');
  try {
    yield* entriesOf({ value: parseJson(bytes), lines: [], restore: (text) => text });
  } catch (error) {
    if (!(error instanceof JsonError)) throw error;
    throw new RecordingError(error.message, bytes.toString('latin1', 0, error.offset).split('\n').length);
  }
}
