// What an attachment holds, as far as its tokens depend on it: an image's size in pixels, or a document's pages.
import { isUtf8 } from 'node:buffer';
import type { Media } from '../../providers/tokens/media';
import { mediaTypeOf } from '../media-type';

/** Enough to pass the camera data and colour profile that can come before a JPEG's size. */
const JPEG_HEAD_CHARACTERS = 400_000;
const HEAD_CHARACTERS = 64;

/** Of an encrypted or damaged PDF, the length is all there is to go by. */
const BYTES_PER_PAGE = 60_000;
/** Bounds the work on a PDF's compressed objects. Real ones hold about a hundred objects each. */
const MOST_OBJECT_STREAMS = 200;
const LARGEST_OBJECT_STREAM = 2 ** 20;

type Size = [width: number, height: number];

function jpegSize(bytes: Buffer): Size | undefined {
  for (let at = 2; at + 9 <= bytes.length && bytes[at] === 0xff; at += 2 + bytes.readUInt16BE(at + 2)) {
    const marker = bytes[at + 1] as number;
    const startsFrame = marker >= 0xc0 && marker <= 0xcf && ![0xc4, 0xc8, 0xcc].includes(marker);
    if (startsFrame) return [bytes.readUInt16BE(at + 7), bytes.readUInt16BE(at + 5)];
  }
  return undefined;
}

/** Source: RFC 9649, for the extended, lossless and lossy layouts. */
function webpSize(head: Buffer): Size {
  const layout = head.toString('latin1', 12, 16);
  if (layout === 'VP8X') return [head.readUIntLE(24, 3) + 1, head.readUIntLE(27, 3) + 1];
  if (layout !== 'VP8L') return [head.readUInt16LE(26) & 0x3fff, head.readUInt16LE(28) & 0x3fff];
  const bits = head.readUInt32LE(21);
  return [(bits & 0x3fff) + 1, ((bits >>> 14) & 0x3fff) + 1];
}

function inflated(bytes: Buffer): string {
  try {
    const zlib = process.getBuiltinModule('node:zlib');
    return zlib.inflateSync(bytes, { maxOutputLength: LARGEST_OBJECT_STREAM }).toString('latin1');
  } catch {
    return '';
  }
}

/** Each page is an object of type `Page`, written out or packed in a stream of objects. */
function pagesOf(pdf: Buffer): number {
  const text = pdf.toString('latin1');
  const streams = [...text.matchAll(/\/ObjStm\b.{0,200}?stream\r?\n/gs)].slice(0, MOST_OBJECT_STREAMS);
  const pagesIn = (objects: string): number => objects.match(/\/Type\s*\/Page\b/g)?.length ?? 0;
  let pages = pagesIn(text);
  for (const { 0: opening, index } of streams) pages += pagesIn(inflated(pdf.subarray(index + opening.length)));
  return pages || Math.ceil(pdf.length / BYTES_PER_PAGE);
}

/** The attachment, or its text if it is a text file. Nothing for any other kind, such as sound. */
export function readAttachment(base64: string): Media | string | undefined {
  const decode = (characters?: number): Buffer => Buffer.from(base64.slice(0, characters), 'base64');
  const head = decode(HEAD_CHARACTERS);
  const type = mediaTypeOf(head);
  if (type === 'application/pdf') return { pages: pagesOf(decode()) };
  let size: Size | undefined;
  if (type === 'image/jpeg') size = jpegSize(decode(JPEG_HEAD_CHARACTERS));
  else if (type === 'image/png' && head.length >= 24) size = [head.readUInt32BE(16), head.readUInt32BE(20)];
  else if (type === 'image/gif' && head.length >= 10) size = [head.readUInt16LE(6), head.readUInt16LE(8)];
  else if (type === 'image/webp' && head.length >= 30) size = webpSize(head);
  else if (!head.includes(0)) {
    const whole = decode();
    return isUtf8(whole) ? whole.toString() : undefined;
  }
  return size?.[0] && size[1] ? { width: size[0], height: size[1] } : undefined;
}
