// What the Responses API answers with 400. Sources: openai 7.83.0, @ai-sdk/openai 4.0.145, OpenAI's guides to tool
// search and structured outputs, and errors reported in public issues.

import {
  asArray,
  asNumber,
  asObject,
  asString,
  isObject,
  type MaybeJson,
  stringify,
  textOf,
  valueAt,
} from '../../json/value';
import type { Block } from '../../wire/block';
import type { Prompt } from '../../wire/prompt';
import type { Section } from '../../wire/section';
import { callIdShape } from '../shared/call-checks';
import { atVendor, BlockHits, type Checks, eachElement, type Hit, never } from '../shared/checks';
import { hitsIn, undeclaredChoice } from '../shared/common-checks';
import { demandsPairing, gptSettingChecks, onGpt, strictOutput } from '../shared/openai-checks';
import type { RefusalCause } from '../shared/refusal-causes';
import { tidy } from '../shared/tidy';
import { definitionChecks, toolChecks, toolListChecks } from './validate-tools';

/** Unlike in the other formats, an output may come anywhere after its call. */
function unpaired({ history, held, host }: Prompt, from: number): Hit[] {
  if (held) return [];
  const { blocks } = history;
  const found = new BlockHits(history);
  const open = new Map<string | undefined, number>();
  const strays: number[] = [];
  let lastMessage = -1;
  for (let index = from; index < blocks.length; index++) {
    const { kind, callId, serverSide, async } = blocks[index] as Block;
    if (kind === 'text') lastMessage = index;
    else if (kind === 'call' && !serverSide && !async) open.set(callId, index);
    else if (kind === 'result' && !serverSide) {
      const call = open.get(callId);
      open.delete(callId);
      if (call === undefined) strays.push(index);
      else if (call < lastMessage && host.quirks.outputsFollowCalls) {
        const subject = blocks[call]?.name;
        found.add(index, `A message comes between the call ${callId} to ${subject} and its output.`, {
          cause: 'result-not-first',
          subject,
        });
      }
    }
  }
  if (!strays.length && !open.size) return found.hits;

  // The other half of a pair may be in an earlier turn, or inside an item that the server holds.
  const idsOf = (isResult: boolean): Set<string | undefined> =>
    new Set(blocks.filter(({ kind }) => (kind === 'result') === isResult).map(({ callId }) => callId ?? ''));
  const [called, answered] = [idsOf(false), idsOf(true)];
  const firstHidden = blocks.findIndex(({ kind, type }) => kind === 'stored' || type === 'compaction');
  const lastStored = blocks.findLastIndex(({ kind }) => kind === 'stored');
  for (const index of strays) {
    const callId = blocks[index]?.callId ?? '';
    if (!called.has(callId) && (firstHidden < 0 || firstHidden > index))
      found.add(index, `The output for ${callId} answers no call.`, { cause: 'orphan-result' });
  }
  for (const [callId, index] of open)
    found.add(index, `The call ${callId} to ${blocks[index]?.name} has no output.`, {
      uncertain: lastStored > index || answered.has(callId),
    });
  return found.hits;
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

export const checks: Checks = {
  tool: toolChecks,
  definition: definitionChecks,
  toolList: toolListChecks,
  message: [
    {
      cause: 'message-shape',
      fix: 'Use output_text in an assistant message, and input_text in the others.',
      applies: atVendor,
      find: eachElement(
        'content',
        ({ type }, { role }) =>
          role != null &&
          (type === 'text' || type === (role === 'assistant' ? 'input_text' : 'output_text')) &&
          `A message from the ${textOf(role)} has a part of type ${type}.`,
      ),
    },
    {
      cause: 'message-shape',
      fix: 'Send it as a string of JSON.',
      applies: atVendor,
      find({ type, name, arguments: sent, output }) {
        if (type === 'function_call' && typeof sent !== 'string')
          return {
            pointer: '/arguments',
            subject: asString(name),
            message: `The arguments of a call to ${textOf(name)} are not a string.`,
          };
        return (
          type === 'function_call_output' &&
          isObject(output) && { pointer: '/output', message: 'The output of a call is an object.' }
        );
      },
    },
    {
      cause: 'call-id',
      fix: 'Leave id out: call_id alone ties a call to its output.',
      applies: atVendor,
      find: ({ type, id, name }) =>
        type === 'function_call' &&
        asString(id)?.startsWith('call_') && {
          pointer: '/id',
          subject: asString(name),
          message: `A call to ${textOf(name)} has a call id as its item id, which must begin with fc.`,
        },
    },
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
    callIdShape,
    ...gptSettingChecks({ effort: ['reasoning', 'effort'], format: ['text', 'format'] }),
    undeclaredChoice(({ body }) => [asString(valueAt(body.fields.tool_choice, 'name'))], '/tool_choice'),
    {
      cause: 'setting-value',
      fix: 'Raise it to 16.',
      applies: onGpt,
      find: ({ body }) =>
        (asNumber(body.fields.max_output_tokens) ?? 16) < 16 && {
          pointer: '/max_output_tokens',
          message: 'max_output_tokens is under 16.',
        },
    },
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
