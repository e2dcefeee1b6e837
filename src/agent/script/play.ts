// Turns a step of the script into a turn of the model, using what the request offers.
import type { Reply } from '../../formats/shared/responding';
import { asObject, type JsonObject, type MaybeJson, pointerKeys, stringify, valueAt } from '../../json/value';
import type { Call, Definition, ModelPart, ServerSearch } from '../../resolver/conversation';
import type { Action, ModelStep, Scenario } from '../../scenario/scenario';
import { capabilityOf } from '../../scenario/script';
import { type Asked, forcedTool, outputSchema, parametersOf } from './request';
import { sampleOf, typeIn } from './sample';

type Search = Pick<Extract<Action, { kind: 'search' }>, 'query' | 'finds'>;

/** What the model says where the script gives it nothing to say. */
export const FILLER = 'OK.';

function call(id: string, name: string, args: JsonObject, { tools }: Asked): Call {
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
function deferredEntries(names: string[], { tools, prompt }: Asked): Definition[] {
  return names.flatMap((name) =>
    tools.blocks.flatMap(({ events, item }): Definition | [] => {
      const event = events?.find((it) => it.name === name && it.deferred);
      if (!event) return [];
      const entry = asObject(item.piece.value);
      const member = asObject(valueAt(entry, ...pointerKeys(event.path)));
      const found = event.group === undefined ? entry : { ...entry, tools: [member] };
      return { name, parameters: {}, native: { [prompt.provider]: found } };
    }),
  );
}

/** Nothing if the request offers no way to search. */
function search(
  { query, finds }: Search,
  id: string,
  { searchTool }: Scenario,
  asked: Asked,
): Call | ServerSearch | [] {
  const { blocks } = asked.tools;
  const tool = blocks.find((it) => it.search) ?? blocks.find(({ name }) => name === searchTool.name);
  if (!tool) return [];
  if (tool.search === 'server')
    return { kind: 'server-search', id, query, args: { query }, finds: deferredEntries(finds, asked) };
  const args = searchArguments(query, parametersOf(tool), searchTool.argument);
  return { ...call(id, tool.name ?? '', args, asked), finds: tool.search && [] };
}

/** Ids are those that `simulate` gives. A step that only searches, where nothing can, gives no parts. */
export function playStep(
  { position, thinking, text, actions }: ModelStep,
  scenario: Scenario,
  asked: Asked,
): ModelPart[] {
  const { name: loader, argument } = scenario.loader;
  const played = actions.flatMap((action, index) => {
    const id = `${position}_${index + 1}`;
    if (action.kind === 'search') return search(action, id, scenario, asked);
    if (action.kind === 'call') return call(id, action.name, action.args, asked);
    const wantsList =
      valueAt(parametersOf(asked.tools.blocks.find(({ name }) => name === loader)), 'properties', argument, 'type') ===
      'array';
    return call(id, loader, { [argument]: wantsList ? [action.id] : action.id }, asked);
  });
  if (actions.length && !played.length) return [];
  const id = `${position}`;
  return [
    ...(thinking ? [{ kind: 'thinking' as const, id, text: thinking }] : []),
    ...(text ? [{ kind: 'text' as const, id, text }] : []),
    ...played.filter(({ kind }) => kind !== 'call'),
    ...played.filter(({ kind }) => kind === 'call'),
  ];
}

/** A script cannot search for a gated tool. Where one stays deferred after its load, a model would, and so does this. */
export function searchesBefore(step: ModelStep, revealed: Set<string>, scenario: Scenario, asked: Asked): ModelPart[] {
  return step.actions.flatMap((action, index) => {
    if (action.kind !== 'call' || revealed.has(action.name) || !capabilityOf(scenario, action.name)) return [];
    const finds = [action.name];
    if (!deferredEntries(finds, asked).length) return [];
    revealed.add(action.name);
    return search({ query: action.name, finds }, `${step.position}_${index + 1}_0`, scenario, asked);
  });
}

export function replyOf(id: string, parts: ModelPart[], { tools, prompt }: Asked): Reply {
  const events = [...tools.blocks, ...prompt.history.blocks].flatMap((block) => block.events ?? []);
  const namespaces = new Map(events.flatMap(({ name, group }) => (group ? [[name, group] as const] : [])));
  const byRegex = tools.blocks.some(({ search, type }) => search && type?.includes('regex'));
  return { id, parts, namespaces, algorithm: byRegex ? 'regex' : 'bm25' };
}

/** A plausible answer to a request that is not in the script: a title, a guardrail, a sub-agent. */
export function improvise(id: string, asked: Asked): ModelPart[] {
  const forced = forcedTool(asked);
  if (forced) {
    const schema = parametersOf(asked.tools.blocks.find(({ name }) => name === forced));
    return [call(id, forced, asObject(sampleOf(schema)), asked)];
  }
  const schema = outputSchema(asked);
  return [{ kind: 'text', id, text: schema ? stringify(sampleOf(schema)) : FILLER }];
}
