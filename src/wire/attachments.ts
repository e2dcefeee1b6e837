// Base64 tells a reader nothing, so a change shows a label in its place: `image/png, 5,008 bytes, hash 1a2b3c4d`.
import { asString, isObject, type Json, type JsonObject, objectOf } from '../json/value';
import { counted } from '../support/text';
import { DATA_URL, mediaTypeOfBase64, SIGNATURE_CHARACTERS } from './media-type';

export interface Labelled {
  /** With a label in brackets for each attachment. */
  value: Json;
  labels: string[];
}

const NOT_BASE64 = /[^\w+/=\r\n-]/;

/** The formats differ in where they put the type of `data`. Sound has only a `format`. */
function typeBeside({ type, media_type, mime_type, mimeType, format }: JsonObject): string | undefined {
  return type === 'text' ? undefined : asString(media_type ?? mime_type ?? mimeType ?? format);
}

function labelFor(text: string, statedType: string | undefined): string | undefined {
  const [urlStart = '', urlType] = DATA_URL.exec(text) ?? [];
  const base64 = text.slice(urlStart.length);
  if (base64.length < SIGNATURE_CHARACTERS || NOT_BASE64.test(base64)) return undefined;
  const type = urlType || statedType || mediaTypeOfBase64(base64);
  if (!type) return undefined;
  // Two pictures may have one size.
  const hash = process.getBuiltinModule('node:crypto').hash('sha1', base64).slice(0, 8);
  return `${type}, ${counted(Buffer.byteLength(base64, 'base64'), 'byte')}, hash ${hash}`;
}

export function labelAttachments(whole: Json): Labelled {
  const labels: string[] = [];

  function visit(value: Json, statedType?: string): Json {
    if (Array.isArray(value)) return value.map((element) => visit(element));
    if (isObject(value))
      return objectOf(
        Object.entries(value).map(([key, member]) => [
          key,
          visit(member as Json, key === 'data' ? typeBeside(value) : undefined),
        ]),
      );
    const label = typeof value === 'string' && labelFor(value, statedType);
    if (!label) return value;
    labels.push(label);
    return `[${label}]`;
  }

  return { value: visit(whole), labels };
}
