// Answers that no step gives the words for, and what every answer needs to know of its request.
import type { Reply } from '../../formats/shared/responding';
import { asObject, stringify } from '../../json/value';
import type { ModelPart } from '../../resolver/conversation';
import { callTo } from './play-step';
import { definitionNamed, forcedTool, type ModelRequest, outputSchema, toolEvents } from './request';
import { sampleOf } from './sample';

/** What the model says where the script gives it nothing to say. */
export const FILLER = 'OK.';

export function replyOf(id: string, parts: ModelPart[], request: ModelRequest): Reply {
  const namespaces = new Map(toolEvents(request).flatMap(({ name, group }) => (group ? [[name, group] as const] : [])));
  const byRegex = request.tools.blocks.some(({ search, type }) => search && type?.includes('regex'));
  const called = parts.flatMap((part) => (part.kind === 'call' ? part.name : []));
  const freeform = new Set(called.filter((name) => definitionNamed(request, name)?.kind === 'freeform'));
  return { id, parts, namespaces, freeform, algorithm: byRegex ? 'regex' : 'bm25' };
}

/** `text`, or a small JSON value if the request demands a shape. It calls no tool, not even a forced one. */
export function plainAnswer(id: string, text: string, request: ModelRequest): ModelPart & { kind: 'text' } {
  const forced = forcedTool(request);
  const schema = forced ? definitionNamed(request, forced)?.schema : outputSchema(request);
  return { kind: 'text', id, text: schema ? stringify(sampleOf(schema, text === FILLER ? undefined : text)) : text };
}

/** A title or a guard often takes its result as the arguments of a forced tool. */
export function sideCallAnswer(id: string, request: ModelRequest): ModelPart {
  const forced = forcedTool(request);
  if (!forced) return plainAnswer(id, FILLER, request);
  return callTo(forced, asObject(sampleOf(definitionNamed(request, forced)?.schema)), id, request);
}
