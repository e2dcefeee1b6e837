// Tells an image or a PDF by its first bytes, whatever it is labelled as.

const MEDIA_TYPES = [
  [/^\x89PNG/, 'image/png'],
  [/^\xff\xd8\xff/, 'image/jpeg'],
  [/^GIF8/, 'image/gif'],
  [/^RIFF.{4}WEBP/s, 'image/webp'],
  [/^%PDF-/, 'application/pdf'],
] as const;

export type MediaType = (typeof MEDIA_TYPES)[number][1];

/** Enough base64 for those bytes. */
export const SIGNATURE_CHARACTERS = 16;

/** The start of a data URL with base64 in it. Its group is the type that it states. */
export const DATA_URL = /^data:([\w.+/-]{0,100})(?:;[^;,]{1,100}){0,4};base64,/;

export function mediaTypeOf(content: Buffer): MediaType | undefined {
  const head = content.toString('latin1', 0, 12);
  return MEDIA_TYPES.find(([start]) => start.test(head))?.[1];
}

export function mediaTypeOfBase64(base64: string): MediaType | undefined {
  return mediaTypeOf(Buffer.from(base64.slice(0, SIGNATURE_CHARACTERS), 'base64'));
}
