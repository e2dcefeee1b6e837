// Turns an exchange into the entry that is kept of it: only of an LLM request, and with none of its credentials.
import { endpointOf, generatesNothing, routeOf } from '../../formats/endpoint';
import { readBody } from '../../formats/read-body';
import { parseJson } from '../../json/parse';
import { OPEN_OBJECT, skipSpace } from '../../json/spans';
import { isObject, type MaybeJson } from '../../json/value';
import { LIMITS } from '../../support/limits';
import type { Capture } from '../../wire/capture';
import { safeHeaders, safeUrl, withoutCredentials } from '../../wire/credentials';
import { PieceStore } from '../../wire/pieces';
import type { Answered, Message, Sent } from './relay';

const SECRET_NAME = /auth|key|token|secret|cookie|signature/i;
/** A shorter key is a stand-in such as "ollama", which a prompt may hold as a word. */
const SHORTEST_SECRET = 10;

/** Node.js reads zstd from 22.15 on. */
const DECODERS: Record<string, string> = {
  gzip: 'gunzipSync',
  deflate: 'inflateSync',
  br: 'brotliDecompressSync',
  zstd: 'zstdDecompressSync',
};

/** Nothing for a body that cannot be unpacked. */
function decoded({ headers, body }: Message): Buffer | undefined {
  const encoding = headers.find(([name]) => /^content-encoding$/i.test(name))?.[1].toLowerCase() ?? 'identity';
  if (!body || encoding === 'identity') return body;
  try {
    const zlib = process.getBuiltinModule('node:zlib');
    return zlib[DECODERS[encoding] as 'gunzipSync'](body, { maxOutputLength: LIMITS.entryBytes });
  } catch {
    return undefined;
  }
}

function textsIn(value: MaybeJson): string[] {
  if (typeof value === 'string') return [value];
  return Array.isArray(value) || isObject(value) ? Object.values(value).flatMap(textsIn) : [];
}

/** What a request signs in with. A response may repeat it, as an error about a wrong key does. */
function secretsOf({ url, headers }: Sent, body: Buffer, safeBody: Buffer): string[] {
  const named = [...headers, ...new URL(url).searchParams].filter(([name]) => SECRET_NAME.test(name));
  const kept = safeBody !== body && new Set(textsIn(parseJson(safeBody)));
  const hidden = kept ? textsIn(parseJson(body)).filter((text) => !kept.has(text)) : [];
  return [...named.map(([, value]) => value), ...hidden].map((text) => text.replace(/^(Bearer|Basic) +/i, ''));
}

function hideIn(text: string, secrets: string[]): string {
  return secrets.reduce((safe, secret) => safe.replaceAll(secret, '[hidden]'), text);
}

/** Other calls to the same origin, such as a sign-in, may hold secrets of any shape. */
function isForModel(url: string, body: Buffer | undefined): boolean {
  if (generatesNothing(url)) return false;
  if (routeOf(url)) return true;
  if (body?.[skipSpace(body, 0)] !== OPEN_OBJECT) return false;
  return endpointOf({ url, body }, readBody(body, new PieceStore())) !== undefined;
}

/**
 * Returns what completes the entry, given the response. `keys` are further secrets to hide.
 * Throws a `JsonError` for a body that had to be read and is not JSON.
 */
export function startCapture(
  request: Sent,
  keys: string[],
): ((response: Answered | undefined) => Capture) | 'unreadable' | undefined {
  const { method, url, time } = request;
  const sent = decoded(request);
  if (method !== 'POST' || !isForModel(url, sent)) return undefined;
  if (!sent) return 'unreadable';
  const safe = withoutCredentials(sent);
  const secrets = [...keys, ...secretsOf(request, sent, safe)]
    .filter(({ length }) => length >= SHORTEST_SECRET)
    .map((secret) => JSON.stringify(secret).slice(1, -1));
  const body = secrets.some((secret) => safe.includes(secret)) ? Buffer.from(hideIn(`${safe}`, secrets)) : safe;
  const headers = safeHeaders(request.headers.map(([name, value]) => [name, hideIn(value, secrets)]));
  return (answered) => {
    const text = answered && decoded(answered)?.toString();
    const response = text ? hideIn(text, secrets) : undefined;
    return { time, url: hideIn(safeUrl(url), secrets), headers, body, status: answered?.status, response };
  };
}
