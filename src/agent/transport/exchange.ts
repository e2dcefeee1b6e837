// A request and its response, free of the transport: a socket in `run`, a function call in `scriptedFetch`.
import { type JsonObject, stringify } from '../../json/value';
import { LIMITS, MIB } from '../../support/limits';

export interface Incoming {
  method: string;
  /** A whole URL, or the path of a request that came in on loopback. */
  url: string;
  headers: [name: string, value: string][];
  /** Absent if it is larger than the limit. */
  body: Buffer | undefined;
}

export interface Outgoing {
  status: number;
  contentType: string;
  body: Buffer;
}

/** Why a request cannot be answered. The reason goes into reports, so it never quotes the request. */
export class Refusal extends Error {
  constructor(
    readonly kind: 'bad-request' | 'unsupported-request',
    reason: string,
  ) {
    super(reason);
  }
}

export const TOO_LARGE = `The body is larger than the limit of ${LIMITS.entryBytes / MIB} MiB.`;

/** Reads to the end even past the limit, since a client that is still sending would not see the refusal. */
export async function collectBody(chunks: AsyncIterable<Uint8Array> | Uint8Array[]): Promise<Buffer | undefined> {
  let kept: Uint8Array[] | undefined = [];
  let size = 0;
  for await (const chunk of chunks) {
    size += chunk.length;
    if (size > LIMITS.entryBytes) kept = undefined;
    kept?.push(chunk);
  }
  return kept && Buffer.concat(kept);
}

export function jsonResponse(value: JsonObject | JsonObject[], status = 200): Outgoing {
  return { status, contentType: 'application/json', body: Buffer.from(stringify(value)) };
}

/** Every client library prints the message of this shape, and none retries a 400. Some retry a 500 for a minute. */
export function errorResponse(reason: string, status = 400): Outgoing {
  const message = `wirecheck: ${reason}`;
  return jsonResponse(
    { type: 'error', message, error: { type: 'invalid_request_error', code: status, message } },
    status,
  );
}
