// A scenario calls a tool `web_search`, which Gemini's request calls `googleSearch` and Kimi's `$web_search`.
import { FORMATS } from '../../formats';
import { readBody } from '../../formats/read-body';
import { isObject, stringify, valueAt } from '../../json/value';
import type { Tool } from '../../scenario/scenario';
import { ensure } from '../../support/collections';
import { PieceStore } from '../../wire/pieces';
import type { Prompt } from '../../wire/prompt';

const known = new WeakMap<Tool, Map<string, string[]>>();

function readNames({ name, native }: Tool, prompt: Prompt): string[] {
  if (native?.[prompt.provider] === null) return [];
  const entry = native?.[prompt.provider] ?? valueAt(prompt.route.nativeTools, name);
  if (!isObject(entry)) return [name];
  // The format's own reader names the entry. Converse looks for it in `toolConfig`.
  const tools = [entry];
  const body = readBody(Buffer.from(stringify({ tools, toolConfig: { tools } })), new PieceStore());
  const { blocks } = FORMATS[prompt.format].read(body, prompt).tools;
  return blocks.flatMap(({ events = [] }) => events.map((event) => event.name));
}

/** The names of a tool that the provider runs, in a request like this one. None if it is left out there. */
export function nativeNames(tool: Tool, prompt: Prompt): string[] {
  const byProvider = ensure(known, tool, () => new Map());
  return ensure(byProvider, `${prompt.provider} ${prompt.format}`, () => readNames(tool, prompt));
}

/** Equal for the releases and spellings of one such tool: `web_search_preview` and `web_search`, or `google_search`. */
export function nativeStem(name: string): string {
  return name.replace(/_(preview|20\d\d).*|_/g, '').toLowerCase();
}
