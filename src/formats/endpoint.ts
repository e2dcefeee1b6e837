// Recognises an LLM request. Routes match the end of the path, so proxies and gateways work too.

import { OPEN_OBJECT } from '../json/spans';
import type { FormatName } from '../providers/format-names';
import { remembering } from '../support/remember';
import type { Body } from '../wire/body';
import type { Capture } from '../wire/capture';
import type { Endpoint, Evidence, Shape } from './format';
import { FORMATS } from './index';

const SHAPES = Object.entries(FORMATS).map(([name, { shape }]): [FormatName, Shape] => [name as FormatName, shape]);

/** These share a body shape with a generating request, and generate nothing. */
const NOT_GENERATING =
  /(\/count[-_]tokens(:\w+)?|:(count|compute)Tokens|:\w*[eE]mbed\w*|\/(input_tokens|compact|cancel|batches|cachedContents|embeddings|moderations|tokenize|estimate-token-count|items|embed|speech)|\/threads\/.*)$/;

/** Bedrock's InvokeModel and Vertex's rawPredict name a model, and take whichever format that model has. */
const PATHS_OF_ANY_FORMAT = [
  /\/model\/(.+)\/invoke(?:-with-response-stream)?$/,
  /\/models\/([^/]+):(?:streamR|r)awPredict$/,
];

const ROUTES: { pattern: RegExp; format?: FormatName }[] = [
  ...SHAPES.flatMap(([format, { paths }]) => paths.map((pattern) => ({ pattern, format }))),
  ...PATHS_OF_ANY_FORMAT.map((pattern) => ({ pattern })),
];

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
  for (const { pattern, format } of ROUTES) {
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
  if (body[0] === OPEN_OBJECT) return true;
  // Mail and chat services have a `/messages` too, and Bedrock's `/invoke` takes images.
  return route.format !== undefined && (!FORMATS[route.format].shape.commonPath || url.includes('/v1/'));
}

const STRENGTH: Record<Evidence, number> = { possible: 1, typical: 2, unique: 3 };

function formatOfBody(body: Body, known: Pick<Endpoint, 'model' | 'headers'>): FormatName | undefined {
  let best: { format?: FormatName; strength: number } = { strength: 0 };
  for (const [format, shape] of SHAPES) {
    const evidence = shape.evidence(body, known);
    if (evidence && STRENGTH[evidence] > best.strength) best = { format, strength: STRENGTH[evidence] };
  }
  return best.format;
}

/** Nothing if the request generates nothing or is not for an LLM. */
export function endpointOf({ url, method, headers }: Capture, body: Body): Endpoint | undefined {
  if ((method && method.toUpperCase() !== 'POST') || (url && generatesNothing(url))) return undefined;
  const route = url ? routeOf(url) : undefined;
  const format = route?.format ?? formatOfBody(body, { model: route?.model, headers });
  if (!format || !FORMATS[format].shape.historyKeys.some((key) => body.keys.includes(key))) return undefined;
  return { format, url, headers, model: route?.model };
}
