// Counts what a block holds, once, in terms that suit every model. A model's rates then turn the counts into tokens.
//
// Providers do not show a model the JSON of a request. They render its texts, schemas and arguments in a template of
// their own, so the wire shape around those is left out here, and the template's cost is among the rates.
import {
  asObject,
  asString,
  isObject,
  type JsonObject,
  type MaybeJson,
  pointerKeys,
  SpelledNumber,
  stringify,
  valueAt,
} from '../../json/value';
import { type Media, TYPICAL_DOCUMENT, TYPICAL_IMAGE } from '../../providers/tokens/media';
import { DATA_URL } from '../media-type';
import { SCHEMA_KEYS, VERBATIM_KEYS } from '../verbatim-keys';
import { readAttachment } from './media';
import { countText, type TextCount } from './text';

export interface Tally extends TextCount {
  /** Tool definitions. */
  tools: number;
  /** The properties that schemas declare. */
  properties: number;
  /** Every other member of a schema, such as `type` or `required`. */
  keywords: number;
  /** The members of arguments and results that are sent as objects. */
  members: number;
  /** Characters of encrypted thinking. */
  sealed: number;
  media: Media[] | undefined;
  /** The definitions that the model reads only once they are loaded. */
  deferred: DeferredTool[] | undefined;
}

export interface DeferredTool {
  name: string;
  group: string | undefined;
  tally: Tally;
}

type Way = 'schema' | 'data' | 'sealed' | 'attachment' | 'unread';

const counted = (way: Way, keys: Iterable<string>): [string, Way][] => [...keys].map((key) => [key, way]);

/** How each key of the wire shape is counted, in any format. Any other key holds text, or more of the shape. */
const WAYS = new Map([
  ...counted('data', VERBATIM_KEYS),
  ...counted('schema', SCHEMA_KEYS),
  // In Gemini this is a result far more often than a schema.
  ...counted('data', ['response']),
  ...counted(
    'sealed',
    'signature thoughtSignature thought_signature encrypted_content redactedContent data'.split(' '),
  ),
  ...counted('attachment', 'image document video inlineData inline_data fileData file_data'.split(' ')),
  ...counted('unread', 'id call_id tool_call_id tool_use_id toolUseId encrypted_index'.split(' ')),
  ...counted('unread', 'type role status phase format execution'.split(' ')),
]);

const ATTACHMENT_TYPES = new Set<MaybeJson>(
  'image image_url input_image computer_screenshot image_generation_call document file input_file audio input_audio video'.split(
    ' ',
  ),
);
const INLINE_KEYS = new Set(['data', 'bytes', 'file_data', 'result']);
const DOCUMENT_TYPE = /^(document|file|input_file|(application\/)?pdf)$/;

function emptyTally(): Tally {
  return {
    text: 0,
    digits: 0,
    tools: 0,
    properties: 0,
    keywords: 0,
    members: 0,
    sealed: 0,
    media: undefined,
    deferred: undefined,
  };
}

function countData(value: MaybeJson, tally: Tally): void {
  if (Array.isArray(value)) {
    tally.text += value.length;
    for (const element of value) countData(element, tally);
  } else if (isObject(value)) {
    for (const key in value) {
      tally.members++;
      countText(key, tally);
      countData(value[key], tally);
    }
  } else countText(value instanceof SpelledNumber ? value.text : String(value), tally);
}

function countSchema(schema: MaybeJson, tally: Tally): void {
  if (Array.isArray(schema)) for (const element of schema) countSchema(element, tally);
  if (!isObject(schema)) return;
  for (const key in schema) {
    const member = schema[key];
    tally.keywords++;
    if (key === 'description' || key === 'enum' || key === 'default') countData(member, tally);
    else if (key === 'properties' || key === '$defs' || key === 'definitions') {
      const properties = asObject(member);
      for (const name in properties) {
        tally.properties++;
        countText(name, tally);
        countSchema(properties[name], tally);
      }
    } else if (typeof member === 'object') countSchema(member, tally);
  }
}

/** Every text of an attachment with its key, however its format nests them. */
function textsIn(value: MaybeJson, key = ''): [key: string, text: string][] {
  if (typeof value === 'string') return [[key, value]];
  return Object.entries(asObject(value)).flatMap(([inner, member]) => textsIn(member, inner));
}

/** An image or a document, or the text of one that is plain text. */
function contentOf(attachment: JsonObject): Media | string {
  const source = asObject(attachment.source);
  const written = source.type === 'text' ? source.data : (source.content ?? source.text);
  if (written) return asString(written) ?? stringify(written);
  const texts = textsIn(attachment);
  const inline = texts.find(([key, text]) => INLINE_KEYS.has(key) || DATA_URL.test(text));
  const found = inline && readAttachment(inline[1].replace(DATA_URL, ''));
  if (typeof found === 'string') return found;
  const isDocument = texts.some(([, text]) => DOCUMENT_TYPE.test(text));
  const lowDetail = texts.some(([key, text]) => key === 'detail' && text === 'low');
  return { ...(found ?? (isDocument ? TYPICAL_DOCUMENT : TYPICAL_IMAGE)), lowDetail };
}

function countAttachment(attachment: JsonObject, tally: Tally): void {
  const content = contentOf(attachment);
  if (typeof content === 'string') countText(content, tally);
  else tally.media = [...(tally.media ?? []), content];
}

function countMembers(object: JsonObject, tally: Tally, beforeLoading: boolean): void {
  for (const key in object) {
    const member = object[key];
    // The Interactions API takes a result as an object, or as blocks.
    const way = key === 'result' && isObject(member) ? 'data' : WAYS.get(key);
    if (way === undefined) countShape(member, tally, beforeLoading);
    else if (way === 'schema') countSchema(member, tally);
    else if (way === 'data') countData(member, tally);
    else if (way === 'sealed') tally.sealed += asString(member)?.length ?? 0;
    else if (way === 'attachment') countAttachment(asObject(member), tally);
  }
}

/** With `beforeLoading`, a deferred entry shows its name and description, and a deferred member of a group nothing. */
function countShape(value: MaybeJson, tally: Tally, beforeLoading: boolean): void {
  if (typeof value === 'string') countText(value, tally);
  else if (Array.isArray(value)) {
    for (const element of value)
      if (!(beforeLoading && asObject(element).defer_loading)) countShape(element, tally, beforeLoading);
  } else if (isObject(value)) {
    if (ATTACHMENT_TYPES.has(value.type)) countAttachment(value, tally);
    else if (beforeLoading && value.defer_loading)
      countMembers(
        { name: value.name ?? value.server_label, description: value.short_description ?? value.description },
        tally,
        false,
      );
    else countMembers(value, tally, beforeLoading);
  }
}

/** A tool that a block defines. `path` leads to it from the block's piece. */
interface Definition {
  name: string;
  group?: string;
  path: string;
  deferred?: boolean;
}

export function tallyOf(value: MaybeJson, definitions?: Definition[], piece?: MaybeJson): Tally {
  const tally = emptyTally();
  definitions?.forEach(({ name, group, path, deferred }) => {
    if (deferred) {
      const whole = tallyOf(valueAt(piece, ...pointerKeys(path)), [{ name, path }]);
      tally.deferred ??= [];
      tally.deferred.push({ name, group, tally: whole });
    } else tally.tools++;
  });
  countShape(value, tally, tally.deferred !== undefined);
  // A whole number needs no memory of its own.
  tally.text = Math.round(tally.text);
  return tally;
}
