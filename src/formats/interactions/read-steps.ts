// An element of `input` is a step, or a bare content that stands for what the user says. These read the same:
//   "Hi"    {"type": "text", "text": "Hi"}    {"type": "user_input", "content": [{"type": "text", "text": "Hi"}]}

import { asObject, asString, isObject, type Json, type JsonObject, type MaybeJson } from '../../json/value';
import type { Part, PieceReader, Reading, Role } from '../../wire/block';
import { blockList } from '../shared/block-limit';
import { orWhole, textPart, typeOf } from '../shared/reading';
import { blocksOf, plainContent, tidy, tidyWith, unless } from '../shared/tidy';
import { definitions, removals, tidyTool } from './read-tools';

/** Who runs the tool search. Its steps do not say, so only the request's `tools` can. */
export type Searcher = 'server' | 'client';

/** The steps that hold contents. The API's first revision had `{role, content}` turns in their place. */
const SPEAKERS = new Map<unknown, Role>([
  ['user_input', 'user'],
  ['model_output', 'model'],
  ['system_input', 'system'],
  ['user', 'user'],
  ['model', 'model'],
]);
const MEDIA_TYPES: ReadonlySet<unknown> = new Set(['image', 'audio', 'video', 'document']);

const isEmptyList = (value: MaybeJson): boolean => Array.isArray(value) && !value.length;
const isContent = (value: Json): boolean => typeOf(value) === 'text' || MEDIA_TYPES.has(typeOf(value));

function readResult(step: JsonObject, path: string): Part {
  const { result, is_error } = step;
  const isContents = typeof result === 'string' || (Array.isArray(result) && result.every(isContent));
  return {
    kind: 'result',
    role: 'user',
    path,
    type: 'function_result',
    name: asString(step.name),
    callId: asString(step.call_id),
    failed: is_error === true,
    content: isContents ? plainContent(result) : result,
    // Any other result is the tool's own JSON, of which every key counts.
    value: {
      ...tidyWith(step, { result: null, is_error: unless(is_error, false) }),
      result: isContents ? tidy(blocksOf(result)) : result,
    },
  };
}

function toolsIn(step: JsonObject, key: string, path: string): [entry: JsonObject, path: string][] {
  return blockList(step[key]).map((entry, index) => [asObject(entry), `${path}/${key}/${index}`]);
}

/** Anything that holds no further steps. `role` is the speaker, should it be a content. */
function readPart(step: JsonObject, role: Role, path: string, searcher: Searcher): Part {
  const type = typeOf(step);
  if (type === 'text') return textPart(step.text, role, path);
  if (type === 'function_result') return readResult(step, path);
  const value = tidyWith(step, { summary: isEmptyList(step.summary) ? null : step.summary });
  const common = { path, type, value, role: 'model', callId: asString(step.call_id ?? step.id) } as const;
  if (MEDIA_TYPES.has(type)) return { ...common, kind: role === 'model' ? 'other' : 'media', role };
  const attributed = Boolean(step.signature);
  const serverSide = searcher === 'server';
  switch (type) {
    case 'thought':
      return { ...common, kind: 'thinking', attributed, content: plainContent(step.summary) };
    case 'function_call':
      return { ...common, kind: 'call', name: asString(step.name), attributed, content: step.arguments };
    case 'tool_search_call':
      return { ...common, kind: 'call', name: 'tool_search', attributed, serverSide, content: step.arguments };
    case 'tool_search_result': {
      const events = toolsIn(step, 'result', path).flatMap((found) => definitions(...found, 'search_result'));
      return { ...common, kind: 'result', role: serverSide ? 'model' : 'user', serverSide, events };
    }
    default:
      // The calls and results of hosted tools.
      return { ...common, kind: 'other' };
  }
}

function readToolChange(step: JsonObject): Part[] {
  const [removed, added] = [toolsIn(step, 'removed_tools', ''), toolsIn(step, 'added_tools', '')];
  if (!removed.length && !added.length) return [];
  const tidied = (tools: typeof added): MaybeJson => (tools.length ? tools.map(([it]) => tidyTool(it)) : undefined);
  return [
    {
      kind: 'tool-change',
      role: 'system',
      path: '',
      type: 'system_input',
      // Removals come first, so that one step can replace a tool.
      events: [
        ...removed.flatMap((it) => removals(...it)),
        ...added.flatMap((it) => definitions(...it, 'added_tools')),
      ],
      value: { added_tools: tidied(added), removed_tools: tidied(removed) },
    },
  ];
}

function readStep(value: Json, searcher: Searcher): Reading {
  if (typeof value === 'string') return { parts: [textPart(value, 'user', '')], shorthand: true };
  const step = asObject(value);
  const role = SPEAKERS.get(step.type ?? step.role);
  if (!role) return { parts: [readPart(step, 'user', '', searcher)], shorthand: isContent(step) };
  const { content } = step;
  const shorthand = typeof content === 'string' || isObject(content);
  const contents = isObject(content) ? [content] : blocksOf(content);
  const parts = contents.map((it, index) => readPart(it, role, shorthand ? '/content' : `/content/${index}`, searcher));
  return orWhole({ parts: [...parts, ...readToolChange(step)], shorthand }, step, role);
}

export const stepReaders: Record<Searcher, PieceReader> = {
  server: (value) => readStep(value, 'server'),
  client: (value) => readStep(value, 'client'),
};
