// Turns one step of a script into parts of the model's answer, using what the request offers.
import { asObject, type JsonObject, type MaybeJson, pointerKeys, valueAt } from '../../json/value';
import type { Call, Definition, ModelPart, ServerSearch } from '../../resolver/conversation';
import type { Action, ModelStep, Scenario } from '../../scenario/scenario';
import { capabilityOf } from '../../scenario/script';
import { definitionNamed, type ModelRequest, offersTool } from './request';
import { sampleOf, typeIn } from './sample';

type Search = Pick<Extract<Action, { kind: 'search' }>, 'query' | 'finds'>;

/** A call that a step made, with what the step expects of it. */
export interface ScriptedCall extends Call {
  position: number;
  expectResult?: string;
}

export type ScriptedPart = Exclude<ModelPart, Call> | ScriptedCall;

/** One step, as it is played for one request. */
export interface Playing {
  script: Scenario;
  step: ModelStep;
  request: ModelRequest;
  /** What the step's ids start with, such as `4` or `c2_4`. */
  id: string;
}

export function callTo(name: string, args: JsonObject, id: string, { tools }: ModelRequest): Call {
  const isPlain = tools.blocks.some(({ events }) => events?.some((it) => it.name === name && !it.deferred));
  return { kind: 'call', id, name, args, result: null, revealed: !isPlain };
}

/** The agent owns its search function, so the query goes wherever that function's schema has room for it. */
function searchArguments(query: string, schema: MaybeJson, preferred: string): JsonObject {
  const properties = asObject(valueAt(schema, 'properties'));
  const typeOf = (key: string): string => typeIn(asObject(valueAt(properties, key)));
  const fitting = Object.keys(properties).filter((key) => ['string', 'array'].includes(typeOf(key)));
  const key = fitting.includes(preferred) ? preferred : (fitting.find((it) => /quer/i.test(it)) ?? fitting[0]);
  const asString = key !== undefined && typeOf(key) === 'string';
  return { ...asObject(sampleOf(schema)), [key ?? preferred]: asString ? query : [query] };
}

/** A server finds only deferred entries, and returns them as the request wrote them. */
function deferredEntries(names: string[], { tools, prompt }: ModelRequest): Definition[] {
  return names.flatMap((name) =>
    tools.blocks.flatMap(({ events, item, path }): Definition | [] => {
      const event = events?.find((it) => it.name === name && it.deferred);
      if (!event) return [];
      const at = (pointer: string): JsonObject => asObject(valueAt(item.piece.value, ...pointerKeys(pointer)));
      const found = event.group === undefined ? at(path) : { ...at(path), tools: [at(event.path)] };
      return { name, parameters: {}, native: { [prompt.provider]: found } };
    }),
  );
}

/** Nothing if the request offers no way to search. */
function search({ query, finds }: Search, id: string, playing: Playing): ScriptedCall | ServerSearch | [] {
  const { script, step, request } = playing;
  const { blocks } = request.tools;
  const tool = blocks.find((it) => it.search) ?? blocks.find(({ name }) => name === script.searchTool.name);
  if (!tool) return [];
  if (tool.search === 'server')
    return { kind: 'server-search', id, query, args: { query }, finds: deferredEntries(finds, request) };
  const name = tool.name ?? '';
  const args = searchArguments(query, definitionNamed(request, name)?.schema, script.searchTool.argument);
  return { ...callTo(name, args, id, request), finds: tool.search && [], position: step.position };
}

function playAction(action: Action, id: string, playing: Playing): ScriptedPart | [] {
  const { script, step, request } = playing;
  const { position } = step;
  if (action.kind === 'search') return search(action, id, playing);
  if (action.kind === 'call')
    return { ...callTo(action.name, action.args, id, request), position, expectResult: action.expectResult };
  const { name, argument } = script.loader;
  const wantsList = valueAt(definitionNamed(request, name)?.schema, 'properties', argument, 'type') === 'array';
  return { ...callTo(name, { [argument]: wantsList ? [action.id] : action.id }, id, request), position };
}

/** A step that only searches, where nothing can, gives no parts. */
export function playStep(playing: Playing): ScriptedPart[] {
  const { id, step } = playing;
  const played = step.actions.flatMap((action, index) => playAction(action, `${id}_${index + 1}`, playing));
  if (step.actions.length && !played.length) return [];
  return [
    ...(step.thinking ? [{ kind: 'thinking' as const, id, text: step.thinking }] : []),
    ...(step.text ? [{ kind: 'text' as const, id, text: step.text }] : []),
    ...played.filter(({ kind }) => kind !== 'call'),
    ...played.filter(({ kind }) => kind === 'call'),
  ];
}

/** Where a gated tool is still out of reach after its load, a model would search for it, and so does this. */
export function searchesBefore(playing: Playing, revealed: Set<string>): ScriptedPart[] {
  const { script, step, request, id } = playing;
  return step.actions.flatMap((action, index) => {
    if (action.kind !== 'call' || revealed.has(action.name)) return [];
    const { name } = action;
    const gate = capabilityOf(script, name);
    const isUndeclared = gate?.reveal === 'search' && !offersTool(request, name);
    if (!gate || !(isUndeclared || deferredEntries([name], request).length)) return [];
    revealed.add(name);
    return search({ query: name, finds: [name] }, `${id}_${index + 1}_0`, playing);
  });
}
