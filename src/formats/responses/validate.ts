// What the Responses API answers with 400. Sources: openai 7.83.0, @ai-sdk/openai 4.0.145, OpenAI's guides to tool
// search and structured outputs, and errors reported in public issues.

import { asArray, asObject, asString, type JsonObject, type MaybeJson, stringify, valueAt } from '../../json/value';
import type { Block } from '../../wire/block';
import type { Prompt } from '../../wire/prompt';
import type { Section } from '../../wire/section';
import { type Check, type Checks, type Hit, never } from '../shared/checks';
import { duplicateTool, hitsIn, invalidName, toolName } from '../shared/common-checks';
import { demandsPairing, strictOutput, strictSchema } from '../shared/openai-checks';
import type { RefusalCause } from '../shared/refusal-causes';
import { tidy } from '../shared/tidy';

/** Unlike in the other formats, an output may come anywhere after its call. */
function unpaired({ history, held }: Prompt, from: number): Hit[] {
  const { blocks } = history;
  const hits: Hit[] = [];
  const open = new Map<string | undefined, number>();
  const mayHideCall = ({ kind, type }: Block): boolean => kind === 'stored' || type === 'compaction';
  for (let index = from; index < blocks.length; index++) {
    const { kind, callId, serverSide, async } = blocks[index] as Block;
    if (kind === 'call' && !serverSide && !async) open.set(callId, index);
    else if (kind === 'result' && !serverSide && !open.delete(callId) && !held) {
      if (
        blocks.some(
          (block, i) => (i < index && mayHideCall(block)) || (block.kind !== 'result' && block.callId === callId),
        )
      )
        continue;
      hits.push({
        cause: 'orphan-result',
        pointer: history.pointer(index),
        message: `The output for ${callId} answers no call.`,
      });
    }
  }
  for (const [callId, index] of held || !open.size ? [] : open) {
    const uncertain = blocks.some(
      (block, i) => (i > index && block.kind === 'stored') || (block.kind === 'result' && block.callId === callId),
    );
    hits.push({
      pointer: history.pointer(index),
      subject: blocks[index]?.name,
      message: `The call ${callId} to ${blocks[index]?.name} has no output.`,
      uncertain,
    });
  }
  return hits;
}

/** The names that `tools` declares, and whether a call to each needs a namespace. */
const namespaceNeeds = new WeakMap<Section, Map<string | undefined, boolean>>();

function needsIn(tools: Section): Map<string | undefined, boolean> {
  const needs = new Map<string | undefined, boolean>();
  for (const { events = [] } of tools.blocks) for (const { name } of events) needs.set(name, true);
  for (const { type, deferred, name } of tools.blocks) if (type === 'function' && !deferred) needs.set(name, false);
  namespaceNeeds.set(tools, needs);
  return needs;
}

function callsWithoutNamespace({ tools, history }: Prompt, from: number): Hit[] {
  // A call made before its tool was added never had a namespace to lose.
  const isAdded = (name: string | undefined, call: number): boolean =>
    history.changes.some(
      (index) =>
        index < call &&
        history.blocks[index]?.events?.some((event) => event.name === name && event.channel !== 'configuration_update'),
    );
  const describe = ({ type, attributed, name, callId }: Block, index: number): string | false => {
    if (type !== 'function_call' || attributed) return false;
    const needed = (namespaceNeeds.get(tools) ?? needsIn(tools)).get(name) ?? isAdded(name, index);
    return needed && `The call ${callId} to ${name}, a deferred, added or namespaced tool, has no namespace.`;
  };
  return hitsIn(history, describe, from);
}

function misplacedItems({ history, body, held }: Prompt, from: number): Hit[] {
  const { blocks } = history;
  const { context_management, truncation, reasoning } = body.fields;
  const hits: Hit[] = [];
  // These fields may have just come, beside an older configuration_update.
  const start = context_management || truncation === 'auto' || asObject(reasoning).mode ? 0 : from;
  for (let index = start; index < blocks.length; index++) {
    const block = blocks[index] as Block;
    if (block.kind === 'text' || block.kind === 'call' || block.kind === 'result') continue;
    const next = blocks[index + 1];
    const hit = (cause: RefusalCause, message: string, uncertain?: boolean): number =>
      hits.push({ cause, pointer: history.pointer(index), message, uncertain, identity: block.key });
    if (block.kind === 'thinking' && block.itemId && next?.role !== 'model' && next?.type !== 'compaction' && !held) {
      hit('orphan-reasoning', `The reasoning item ${block.itemId} lacks the item that followed it.`);
    } else if (block.type === 'compaction_trigger' && next) {
      hit('compaction-trigger-position', 'A compaction_trigger must be the last item.');
    } else if (block.type === 'configuration_update') {
      // These two rules are stated for effort and format updates only.
      const aboutTools = Boolean(block.events?.length || next?.events?.length);
      const mode = valueAt(reasoning, 'mode') ?? 'standard';
      if (next?.type === block.type)
        hit('configuration-update', 'Two configuration_update items are adjacent.', aboutTools);
      if (asArray(context_management).length || truncation === 'auto' || mode !== 'standard') {
        hit(
          'configuration-update',
          'A configuration_update cannot go with context_management, automatic truncation or a reasoning mode.',
          aboutTools,
        );
      }
    }
  }
  return hits;
}

const NAME_CHARACTERS = /^[\w-]+$/;
const nameCharacters = toolName(NAME_CHARACTERS, 'letters, digits, _ and - only');

/** Runs a check of one tool on those that a namespace or an item holds, at any depth. */
function onHeldTools(check: Check<JsonObject>): Check<JsonObject> {
  const find = ({ tools }: JsonObject): Hit[] =>
    !Array.isArray(tools)
      ? []
      : tools.flatMap((tool, index) =>
          [check.find(asObject(tool), 0) || [], find(asObject(tool))].flat().map((hit) => ({
            subject: asString(asObject(tool).name),
            ...hit,
            pointer: `/tools/${index}${hit.pointer}`,
          })),
        );
  return { ...check, find };
}

const heldToolChecks = [
  onHeldTools(strictSchema()),
  onHeldTools({
    ...nameCharacters,
    find: ({ type, name }) =>
      type === 'function' &&
      !NAME_CHARACTERS.test(asString(name) ?? '') && { pointer: '', message: invalidName(asString(name)) },
  }),
];

export const checks: Checks = {
  tool: [
    strictSchema(),
    ...heldToolChecks,
    {
      cause: 'search-description-missing',
      fix: 'Give the tool_search entry a description.',
      find: ({ type, execution, description }) =>
        type === 'tool_search' &&
        execution === 'client' &&
        !description && { pointer: '', message: 'A client-run tool_search has no description.' },
    },
  ],
  toolList: [
    nameCharacters,
    // The length limit and unique names are stated for Chat Completions only.
    { ...toolName(/^.{0,64}$/s, '64 characters at most'), certain: never },
    { ...duplicateTool, certain: never },
    {
      cause: 'deferred-without-search',
      fix: 'Add {"type": "tool_search"} to tools, or drop defer_loading.',
      find: (tools) =>
        !tools.blocks.some(({ search }) => search) &&
        hitsIn(tools, ({ deferred, name }) => deferred && `${name} is deferred, but there is no tool_search tool.`)[0],
    },
    {
      cause: 'search-without-deferred',
      fix: 'Send tool_search only beside at least one deferred tool.',
      find: (tools) =>
        !tools.blocks.some(({ deferred }) => deferred) &&
        hitsIn(
          tools,
          ({ search }) => search === 'server' && 'A server-run tool_search has no deferred tool to search.',
        ),
    },
  ],
  message: [
    ...heldToolChecks,
    {
      cause: 'additional-tools-role',
      fix: 'Set its role to "developer".',
      find: ({ type, role }) =>
        type === 'additional_tools' &&
        role !== 'developer' && { pointer: '/role', message: 'An additional_tools item must have the developer role.' },
    },
    {
      cause: 'configuration-update',
      fix: 'Use replace alone, and name each tool in add or in remove, not both.',
      find({ type, tools }) {
        if (type !== 'configuration_update') return undefined;
        const { add, remove, replace } = asObject(tools);
        if (replace && asArray(add).length + asArray(remove).length)
          return { pointer: '/tools', message: 'replace cannot go with add or remove.' };
        const nameIn = (entry: MaybeJson): string => {
          const { type: kind, name, namespace, server_label } = asObject(entry);
          return stringify(tidy({ kind, name, namespace, server_label }));
        };
        const added = new Set(
          asArray(add).map((entry) => nameIn(valueAt(entry, 'definition') ?? valueAt(entry, 'reference'))),
        );
        return (
          asArray(remove).some((entry) => added.has(nameIn(entry))) && {
            pointer: '/tools',
            message: 'One tool is both added and removed.',
          }
        );
      },
    },
  ],
  request: [
    strictOutput('text', 'format'),
    {
      cause: 'missing-result',
      fix: 'Keep every call with its output, and trim history only between turns.',
      certain: demandsPairing,
      find: unpaired,
    },
    {
      cause: 'missing-namespace',
      fix: 'Replay a function_call with the namespace that the response gave it.',
      find: callsWithoutNamespace,
    },
    {
      cause: 'orphan-reasoning',
      fix: "Replay a response's items together and in order, and merge or move the item named here.",
      find: misplacedItems,
    },
    {
      cause: 'conflicting-state',
      fix: 'Send previous_response_id or conversation, not both.',
      find: ({ held }) =>
        Boolean(held?.previousResponse && held.conversation) && {
          pointer: '/conversation',
          message: 'Both previous_response_id and conversation are set.',
        },
    },
    {
      cause: 'saved-prompt',
      fix: 'Send the text of the prompt as instructions.',
      // Recordings from before saved prompts were withdrawn were accepted.
      certain: never,
      find: ({ body }) =>
        body.fields.prompt != null && { pointer: '/prompt', message: 'Saved prompts are no longer accepted.' },
    },
    {
      cause: 'unsupported-on-model',
      fix: 'Use prompt_cache_options.ttl.',
      certain: never,
      find: ({ body, model, facts }) =>
        body.fields.prompt_cache_retention != null &&
        !facts.cacheRetention && {
          pointer: '/prompt_cache_retention',
          message: `${model} does not take prompt_cache_retention.`,
        },
    },
  ],
};
