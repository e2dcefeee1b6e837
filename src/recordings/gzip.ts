import { LIMITS } from '../wire/limits';
import { RecordingError } from './entry';

export function isGzip(bytes: Buffer): boolean {
  return bytes[0] === 0x1f && bytes[1] === 0x8b;
}

function mostOutputFor(input: number): number {
  return Math.max(LIMITS.gzipFreeBytes, input * LIMITS.gzipRatio);
}

/** A body that was recorded as it travelled. One that cannot be unpacked is returned as it is. */
export function gunzipBody(bytes: Buffer): Buffer {
  if (!isGzip(bytes)) return bytes;
  const maxOutputLength = Math.min(LIMITS.entryBytes, Math.max(bytes.length * LIMITS.gzipRatio, 2 ** 20));
  try {
    return process.getBuiltinModule('node:zlib').gunzipSync(bytes, { maxOutputLength });
  } catch {
    return bytes;
  }
}

export async function* gunzipChunks(chunks: AsyncIterable<Buffer>): AsyncGenerator<Buffer> {
  const gunzip = process.getBuiltinModule('node:zlib').createGunzip({ chunkSize: 2 ** 18 });
  process.getBuiltinModule('node:stream').pipeline(chunks, gunzip, () => {});
  let output = 0;
  try {
    for await (const chunk of gunzip) {
      output += chunk.length;
      if (output > mostOutputFor(gunzip.bytesWritten)) {
        throw new RecordingError(`the gzip data expands more than ${LIMITS.gzipRatio} times, which is the limit`);
      }
      yield chunk;
    }
  } catch (error) {
    throw error instanceof RecordingError
      ? error
      : new RecordingError(`the gzip data is damaged: ${(error as Error).message}`);
  }
}
