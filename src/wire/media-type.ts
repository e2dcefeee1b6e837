const MEDIA_TYPES: [start: RegExp, type: string][] = [
  [/^\x89PNG/, 'image/png'],
  [/^\xff\xd8\xff/, 'image/jpeg'],
  [/^GIF8/, 'image/gif'],
  [/^RIFF.{4}WEBP/s, 'image/webp'],
  [/^%PDF-/, 'application/pdf'],
];

/** Of an image or a PDF, by its first bytes. */
export function mediaTypeOf(content: Buffer): string | undefined {
  const head = content.toString('latin1', 0, 12);
  return MEDIA_TYPES.find(([start]) => start.test(head))?.[1];
}
