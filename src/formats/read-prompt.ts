import { sharedLength } from '../support/collections';
import { type Body, piecesOf } from '../wire/body';
import type { Capture } from '../wire/capture';
import type { Frame } from '../wire/frame';
import { historySection } from '../wire/known-sections';
import type { Prompt } from '../wire/prompt';
import type { Stretch } from '../wire/section';
import { endpointOf, routeOf } from './endpoint';
import { FORMATS } from './index';

/**
 * Beside its blocks, a format's reader takes two things from the history: citations, and items with the system role
 * that open it, such as instructions or Codex's tool list. Where those differ, the body must be read in full.
 */
function withOtherHistory(known: Prompt, body: Body, { history: { key } }: Frame): Prompt | undefined {
  const { pointer, first = 0, reader } = known.history.stretches[0] as Stretch;
  const pieces = piecesOf(body, key);
  if (pointer !== `/${key}`) return undefined;
  if (first && sharedLength(pieces, piecesOf(known.body, key)) < first) return undefined;
  const history = historySection({ pointer, first, pieces: first ? pieces.slice(first) : pieces, reader });
  if (history.systemBlocks[0] === 0 || history.citable !== known.history.citable) return undefined;
  // V8 copies an object quickly only if no key follows the spread.
  const prompt = { ...known };
  prompt.body = body;
  prompt.history = history;
  prompt.sameFrameAs = known;
  return prompt;
}

function sameHeaders(a: Capture['headers'], b: Capture['headers']): boolean {
  if (a === b || !a || !b) return a === b;
  const names = Object.keys(a);
  return names.length === Object.keys(b).length && names.every((name) => a[name] === b[name]);
}

/** Nothing if the request generates nothing or is not for an LLM. */
export function readPrompt(capture: Capture, body: Body): Prompt | undefined {
  const { url, method, headers } = capture;
  const { frame } = body;
  const latest = frame?.latest;
  const goesSameWay = latest && latest.url === url && latest.method === method && sameHeaders(latest.headers, headers);
  const alike = goesSameWay && withOtherHistory(latest.prompt, body, frame);
  if (alike) return alike;
  const endpoint = endpointOf(capture, body);
  const prompt = endpoint && FORMATS[endpoint.format].read(body, endpoint);
  // Without a URL that names the format, the history is evidence of it.
  if (frame && prompt && url && routeOf(url)?.format) frame.latest = { url, method, headers, prompt };
  return prompt;
}
