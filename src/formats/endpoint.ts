// Recognises an LLM request. Routes match the end of the path, so proxies and gateways work too.

import { asArray, asObject, asString, valueAt } from '../json/value';
import type { FormatName } from '../providers/format-names';
import { factsOf, isRouted } from '../providers/models';
import { remembering } from '../support/remember';
import { type Body, piecesOf } from '../wire/body';
import type { Capture } from '../wire/capture';
import type { Endpoint } from './format';

/** These share a body shape with a generating request, and generate nothing. */
const NOT_GENERATING =
  /(\/count[-_]tokens(:\w+)?|:(count|compute)Tokens|:\w*[eE]mbed\w*|\/(input_tokens|compact|cancel|batches|cachedContents|embeddings|moderations|tokenize|estimate-token-count|interactions|items|embed|speech)|\/threads\/.*)$/;

/** The first group, if there is one, is the model. No format means that the body decides. */
const ROUTES: [path: RegExp, format?: FormatName][] = [
  [/\/deployments\/([^/]+)\/chat\/completions$/, 'chat'],
  [/\/chat\/completions$/, 'chat'],
  [/\/responses$/, 'responses'],
  [/\/messages$/, 'anthropic'],
  [/\/([^/]+):(?:streamG|g)enerateContent$/, 'gemini'],
  [/\/model\/(.+)\/converse(?:-stream)?$/, 'converse'],
  [/\/model\/(.+)\/invoke(?:-with-response-stream)?$/],
  [/\/models\/([^/]+):(?:streamR|r)awPredict$/],
];

const HISTORY_KEYS: Record<FormatName, string[]> = {
  responses: ['input', 'previous_response_id', 'conversation', 'prompt'],
  chat: ['messages'],
  anthropic: ['messages'],
  gemini: ['contents'],
  converse: ['messages'],
};

export function pathOf(url: string): string {
  return url
    .replace(/[?#].*/s, '')
    .replace(/(?<!\/)\/+$/, '')
    .replace(/%3a/gi, ':');
}

function unescaped(segment: string): string {
  return segment.replace(/%([0-7][0-9a-f])/gi, (_, hex: string) => String.fromCharCode(Number.parseInt(hex, 16)));
}

export const generatesNothing: (url: string) => boolean = remembering((url) => {
  return NOT_GENERATING.test(pathOf(url));
});

export const routeOf: (url: string) => { format?: FormatName; model?: string } | undefined = remembering((url) => {
  const path = pathOf(url);
  for (const [pattern, format] of ROUTES) {
    const found = pattern.exec(path);
    if (found) return { format, model: found[1] && unescaped(found[1]) };
  }
  return undefined;
});

/** Whether a body that is not JSON is a fault, as opposed to an upload or a form for some other service. */
export function expectsJsonBody({ url, method = 'POST', body }: Capture): boolean {
  if (!body.length || method.toUpperCase() !== 'POST') return false;
  if (!url) return true;
  const route = generatesNothing(url) ? undefined : routeOf(url);
  if (!route) return false;
  // Mail and chat services have a `/messages` too, and Bedrock's `/invoke` takes images.
  return body[0] === 0x7b || (route.format !== undefined && /\/v1\/|completions|Content|converse/.test(url));
}

function formatOfMessages(body: Body, headers: Capture['headers']): FormatName {
  const has = (...keys: string[]): boolean => keys.some((key) => body.keys.includes(key));
  if (has('anthropic_version') || headers?.['anthropic-version']) return 'anthropic';
  const first = asObject(piecesOf(body, 'messages')[0]?.value);
  const part = asArray(first.content)[0];
  if (has('toolConfig', 'inferenceConfig', 'modelId') || (part && !valueAt(part, 'type'))) return 'converse';
  if (has('system')) return 'anthropic';
  const tool = piecesOf(body, 'tools')[0]?.value;
  if (valueAt(tool, 'function') || first.role === 'system' || first.role === 'developer') return 'chat';
  const model = asString(body.fields.model) ?? '';
  const isClaude = factsOf(model).family === 'claude' && !isRouted(model);
  return valueAt(tool, 'name') || isClaude ? 'anthropic' : 'chat';
}

function formatOfBody(body: Body, headers: Capture['headers'], modelInUrl: boolean): FormatName | undefined {
  const model = asString(body.fields.model);
  if (valueAt(piecesOf(body, 'contents')[0]?.value, 'parts')) return 'gemini';
  if (valueAt(piecesOf(body, 'messages')[0]?.value, 'role')) {
    const format = formatOfMessages(body, headers);
    return model || modelInUrl || format !== 'chat' ? format : undefined;
  }
  return model && body.prompt.has('input') && !/embed|moderation|tts|rerank/i.test(model) ? 'responses' : undefined;
}

/** Nothing if the request generates nothing or is not for an LLM. */
export function endpointOf({ url, method, headers }: Capture, body: Body): Endpoint | undefined {
  if ((method && method.toUpperCase() !== 'POST') || (url && generatesNothing(url))) return undefined;
  const route = url ? routeOf(url) : undefined;
  const format = route?.format ?? formatOfBody(body, headers, Boolean(route?.model));
  if (!format || !HISTORY_KEYS[format].some((key) => body.keys.includes(key))) return undefined;
  return { format, url, headers, model: route?.model };
}
