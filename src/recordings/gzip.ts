import { isUtf8 } from 'node:buffer';
import { LIMITS } from '../support/limits';
import { RecordingError } from './entry';

export function isGzip(bytes: Buffer): boolean {
  return bytes[0] === 0x1f && bytes[1] === 0x8b;
}

export const UNPACKING_FAILED: string = `gzip data that is damaged, or expands more than ${LIMITS.gzipRatio} times`;

/** A body that was recorded as it travelled. One that cannot be unpacked is returned as it is. */
export function gunzipBody(bytes: Buffer): Buffer {
  return isGzip(bytes) ? unpacked(bytes, 'gunzipSync') : bytes;
}

/** The same for a response, which may also be Brotli. That has no mark to know it by, so it is tried. */
export function unpackResponse(bytes: Buffer): Buffer {
  if (isGzip(bytes)) return gunzipBody(bytes);
  return isUtf8(bytes) ? bytes : unpacked(bytes, 'brotliDecompressSync');
}

function unpacked(bytes: Buffer, method: 'gunzipSync' | 'brotliDecompressSync'): Buffer {
  const maxOutputLength = Math.min(LIMITS.entryBytes, Math.max(bytes.length * LIMITS.gzipRatio, 2 ** 20));
  try {
    return process.getBuiltinModule('node:zlib')[method](bytes, { maxOutputLength });
  } catch {
    return bytes;
  }
}

export async function* gunzipChunks(chunks: AsyncIterable<Buffer>): AsyncGenerator<Buffer> {
  const gunzip = process.getBuiltinModule('node:zlib').createGunzip({ chunkSize: 2 ** 18 });
  process.getBuiltinModule('node:stream').pipeline(chunks, gunzip, () => {});
  let output = 0;
  const suspect: Buffer[] = [];
  try {
    for await (const chunk of gunzip) {
      output += chunk.length;
      suspect.push(chunk);
      // Output beyond the ratio is held back, so that a refusal does not wait for it all to be checked.
      if (output <= gunzip.bytesWritten * LIMITS.gzipRatio) yield* suspect.splice(0);
      else if (output > LIMITS.gzipFreeBytes)
        throw new RecordingError(`the gzip data expands more than ${LIMITS.gzipRatio} times, which is the limit`);
    }
    yield* suspect;
  } catch (error) {
    throw error instanceof RecordingError
      ? error
      : new RecordingError(`the gzip data is damaged: ${(error as Error).message}`);
  }
}
