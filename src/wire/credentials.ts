// Credentials never reach any output. Headers and query strings pass an allow-list where they enter.
// A body is walked before it is shown, and only what stands outside the prompt is hidden:
//   {"azure_ad_token": "[hidden]", "tools": [{"headers": "[hidden]", "parameters": {"properties": {"headers": {}}}}]}

import { parseJson, tryParseJson } from '../json/parse';
import {
  asNumber,
  asString,
  isObject,
  type Json,
  type JsonObject,
  type MaybeJson,
  objectOf,
  stringify,
} from '../json/value';
import { remembering } from '../support/remember';
import { HIDDEN, hideSecretShapes, hideSecretSteps, isCountName, isSecretName } from './secret-signs';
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

export function safeHeaders(headers: Iterable<readonly [string, string]>): Record<string, string> {
  const kept: Record<string, string> = {};
  for (const [written, value] of headers) {
    const name = written.trim().toLowerCase();
    if (KEPT_HEADERS.has(name)) kept[name] = kept[name] === undefined ? value : `${kept[name]},${value}`;
  }
  return kept;
}

/** A password may hold `/`, `?` or `#`, so it runs from a colon that starts no port. */
const USER_AND_PASSWORD = /\/\/(?:[^/?#@:[]*:(?!\d*(?:[/?#]|$))[^@]*@)?(?:[^/?#]*@)?/;

/** Works on text, since recorders leave placeholders such as `<AWS_REGION>` that `URL` refuses. */
export const safeUrl: (url: string) => string = remembering((url) => {
  const [address = '', query = ''] = url.trim().replace(USER_AND_PASSWORD, '//').replace(/#.*/s, '').split('?');
  const origin = /^([\w+.-]*:?\/\/)?[^/]*/.exec(address)?.[0] ?? '';
  const kept = query.split('&').filter((parameter) => KEPT_PARAMETERS.test(parameter));
  return origin + hideSecretSteps(address.slice(origin.length)) + (kept.length ? `?${kept.join('&')}` : '');
});

const WHOLE_URL = /^\s*[a-z][\w+.-]*:\/\/\S+\s*$/i;

/** Where a value stands. In `labels`, which are the user's own, no key holds prompt or a schema. */
type Zone = 'outside' | 'prompt' | 'labels';

/** In any format, these hold what was said, tools' names, or the address of a picture or a file. */
const PROMPT_KEYS = new Set([
  ...['system', 'instructions', 'system_instruction', 'description', 'short_description', 'server_description'],
  ...[
    'content',
    'parts',
    'text',
    'output',
    'outputs',
    'result',
    'results',
    'action',
    'filters',
    'configs',
    'variables',
    'promptVariables',
  ],
  ...['source', 'image_url', 'file_url', 'fileData', 'file_data', 'uri'],
]);
/** A history can define tools too, and with them a server to sign in to. */
const TOOL_KEYS = new Set(['tool', 'tools', 'added_tools', 'removed_tools']);
const LABEL_KEYS = /metadata$|^labels$/i;

function zoneOf(key: string, holder: JsonObject, outer: Zone): Zone {
  if (outer === 'labels') return outer;
  if (TOOL_KEYS.has(key) || (key === 'result' && holder.type === 'tool_search_result')) return 'outside';
  if (outer === 'prompt' || PROMPT_KEYS.has(key)) return 'prompt';
  return LABEL_KEYS.test(key) ? 'labels' : 'outside';
}

function holdsSecret(key: string, member: Json): boolean {
  if (member === null || typeof member === 'boolean' || !isSecretName(key)) return false;
  return asNumber(member) === undefined || !isCountName(key);
}

function hideInMember(key: string, member: Json, holder: JsonObject, zone: Zone): Json {
  // A list under `input` is a history, and anything else there is a tool's input.
  const isHistory = key === 'input' && Array.isArray(member);
  if (zone !== 'labels' && VERBATIM_KEYS.has(key) && !isHistory) return member;
  // Headers and variables are often listed as `{"name": "API_KEY", "value": "…"}`.
  const name = (key === 'value' && asString(holder.name ?? holder.key)) || key;
  return zone !== 'prompt' && holdsSecret(name, member) ? HIDDEN : hideIn(member, zoneOf(key, holder, zone));
}

function hideInText(text: string, zone: Zone): string {
  if (WHOLE_URL.test(text)) return safeUrl(text);
  // A service account's file, or a gateway's configuration, is often passed on as a string of JSON.
  const embedded = /^\s*\{/.test(text) ? tryParseJson(text) : undefined;
  const safe = embedded && hideIn(embedded, zone);
  return safe && safe !== embedded ? stringify(safe) : hideSecretShapes(text);
}

/** Returns the value itself if there is nothing to hide in it. */
function hideIn(value: Json, zone: Zone): Json {
  if (typeof value === 'string') return zone === 'prompt' ? value : hideInText(value, zone);
  if (Array.isArray(value)) {
    const elements = value.map((element) => hideIn(element, zone));
    return elements.every((element, index) => element === value[index]) ? value : elements;
  }
  // A schema can stand under a key that only one host knows.
  if (!isObject(value) || (zone !== 'labels' && value.type === 'object' && isObject(value.properties))) return value;
  const members = Object.entries(value).map(([key, member]): [string, MaybeJson] => [
    key,
    member === undefined ? member : hideInMember(key, member, value, zone),
  ]);
  return members.every(([key, member]) => member === value[key]) ? value : objectOf(members);
}

/** Takes a body, or any part of one. Returns the value itself if it holds no credential. */
export function hideCredentials(value: Json): Json {
  return hideIn(value, 'outside');
}

/** The same bytes, unless the body holds a credential: then it is written again without. */
export function withoutCredentials(body: Buffer): Buffer {
  const value = parseJson(body);
  const safe = hideCredentials(value);
  return safe === value ? body : Buffer.from(stringify(safe));
}
