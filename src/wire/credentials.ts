// Credentials never reach any output. Headers and query strings pass an allow-list where they enter.

import { parseJson } from '../json/parse';
import { isObject, type Json, type JsonObject, objectOf, stringify } from '../json/value';
import { remembering } from '../support/remember';
import { VERBATIM_KEYS } from './verbatim-keys';

const KEPT_HEADERS = new Set([
  'anthropic-beta',
  'anthropic-version',
  'content-type',
  'user-agent',
  // These choose the server, and so the cache: at OpenRouter, xAI, Fireworks and OpenAI's Codex service.
  'x-session-id',
  'x-grok-conv-id',
  'x-session-affinity',
  'session_id',
]);
const KEPT_PARAMETERS = /^(alt|api-version|beta)=[\w.-]*$/;
const HIDDEN = '[hidden]';

export function safeHeaders(headers: Iterable<readonly [string, string]>): Record<string, string> {
  const kept: Record<string, string> = {};
  for (const [written, value] of headers) {
    const name = written.trim().toLowerCase();
    if (KEPT_HEADERS.has(name)) kept[name] = kept[name] === undefined ? value : `${kept[name]},${value}`;
  }
  return kept;
}

/** Works on text, since recorders leave placeholders such as `<AWS_REGION>` that `URL` refuses. */
export const safeUrl: (url: string) => string = remembering((url) => {
  const [address = '', query = ''] = url.trim().replace(/#.*/s, '').split('?');
  const kept = query.split('&').filter((parameter) => KEPT_PARAMETERS.test(parameter));
  return address.replace(/\/\/[^/]*@/, '//') + (kept.length ? `?${kept.join('&')}` : '');
});

/** Some hosted MCP servers put the key in the path. */
function safeServerUrl(url: string): string {
  return safeUrl(url).replace(/(?<!\/)\/[^/?]{16,}/g, `/${HIDDEN}`);
}

/** Of MCP servers, hosted tools, Azure's data sources, and gateways that take the provider's key in the body. */
const CREDENTIAL_NAMES = [
  'authorization(_token)?',
  '(extra_)?headers',
  '(x-)?api[-_]?(key|auth)(_?config|_?string)?',
  'auth_?config',
  'aws_(secret_access_key|session_token)',
  'domain_secrets',
  'data_sources',
].join('|');
const CREDENTIAL_KEYS = new RegExp(`^(${CREDENTIAL_NAMES})$`, 'i');

/** What stands beside the `url` of a server, or of a logged request, and not beside that of an image. */
const BESIDE_SERVER_URL = ['name', 'headers', 'model', 'messages', 'contents'];

const SERVER_TRANSPORT = /^streamable_?http_?transport$/i;

function hidden(key: string, member: Json, holder: JsonObject, holderKey: string): Json {
  if (VERBATIM_KEYS.has(key) && !(key === 'input' && Array.isArray(member))) return member;
  if (CREDENTIAL_KEYS.test(key)) return HIDDEN;
  const isServer =
    key === 'server_url' ||
    (key === 'url' && (SERVER_TRANSPORT.test(holderKey) || BESIDE_SERVER_URL.some((other) => other in holder)));
  return isServer && typeof member === 'string' ? safeServerUrl(member) : hideCredentials(member, key);
}

/** Hides what a body gives remote MCP servers and hosted tools to sign in with. */
export function hideCredentials(value: Json, heldAs = ''): Json {
  if (Array.isArray(value)) return value.map((element) => hideCredentials(element));
  if (!isObject(value)) return value;
  return objectOf(
    Object.entries(value).map(([key, member]) => [key, member == null ? member : hidden(key, member, value, heldAs)]),
  );
}

const MAY_HOLD_CREDENTIALS = new RegExp(`"(${CREDENTIAL_NAMES}|(server_)?url)"\\s*:`, 'i');

/** The same bytes, unless the body holds a credential: then it is written again without. */
export function withoutCredentials(body: Buffer): Buffer {
  if (!MAY_HOLD_CREDENTIALS.test(body.toString('latin1'))) return body;
  const value = parseJson(body);
  const safe = stringify(hideCredentials(value));
  return safe === stringify(value) ? body : Buffer.from(safe);
}
