// Credentials never reach any output. Headers and query strings pass an allow-list where they enter.
import { isObject, type Json, type JsonObject, objectOf, stringify } from './json';
import { parseJson } from './parse';

const KEPT_HEADERS = new Set(['anthropic-beta', 'anthropic-version', 'content-type', 'user-agent']);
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
export function safeUrl(url: string): string {
  const [address = '', query = ''] = url.trim().replace(/#.*/s, '').split('?');
  const kept = query.split('&').filter((parameter) => KEPT_PARAMETERS.test(parameter));
  return address.replace(/\/\/[^/]*@/, '//') + (kept.length ? `?${kept.join('&')}` : '');
}

const CREDENTIAL_KEYS = /^(authorization|authorization_token|headers|extra_headers|api_?key|auth_?config)$/i;
/** A schema may name its properties anything, and what a model wrote or read is prompt text. */
const PROMPT_KEYS = new Set([
  'parameters',
  'input_schema',
  'inputSchema',
  'parametersJsonSchema',
  'schema',
  'args',
  'arguments',
  'response',
  'json',
]);

function hidden(key: string, member: Json, holder: JsonObject): Json {
  if (PROMPT_KEYS.has(key) || (key === 'input' && !Array.isArray(member))) return member;
  if (CREDENTIAL_KEYS.test(key)) return HIDDEN;
  const isServer = key === 'server_url' || (key === 'url' && holder.name !== undefined);
  return isServer && typeof member === 'string' ? safeUrl(member) : hideCredentials(member);
}

/** Hides what a body gives remote MCP servers and hosted tools to sign in with. */
export function hideCredentials(value: Json): Json {
  if (Array.isArray(value)) return value.map(hideCredentials);
  if (!isObject(value)) return value;
  return objectOf(
    Object.entries(value).map(([key, member]) => [key, member == null ? member : hidden(key, member, value)]),
  );
}

const MAY_HOLD_CREDENTIALS =
  /"(authorization(_token)?|(extra_)?headers|api_?key|auth_?config|server_url|mcp_servers)"\s*:/i;

/** The same bytes, unless the body holds a credential: then it is written again without. */
export function withoutCredentials(body: Buffer): Buffer {
  if (!MAY_HOLD_CREDENTIALS.test(body.toString('latin1'))) return body;
  const value = parseJson(body);
  const safe = stringify(hideCredentials(value));
  return safe === stringify(value) ? body : Buffer.from(safe);
}
