// What the Responses API refuses in the order of its items. Sources: openai 7.83.0, @ai-sdk/openai 4.0.145, OpenAI's guides to tool
// search and structured outputs, and errors reported in public issues.

import { asArray, asObject, valueAt } from '../../json/value';
import type { Block } from '../../wire/block';
import type { Prompt } from '../../wire/prompt';
import type { Section } from '../../wire/section';
import { callAt, callIdShape, PLACEHOLDER } from '../shared/call-checks';
import { atVendor, BlockHits, type Checks, type Hit } from '../shared/checks';
import { hitsIn } from '../shared/common-checks';
import { demandsPairing, strictOutput } from '../shared/openai-checks';
import type { RefusalCause } from '../shared/refusal-causes';
import { itemChecks } from './validate-items';
import { settingChecks } from './validate-settings';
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
        found.add(index, `A message comes between the ${callAt(blocks, call)} and its output.`, {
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
      found.add(index, `The output for ${callId || 'no id'} answers no call.`, { cause: 'orphan-result' });
  }
  for (const [callId, index] of open)
    found.add(index, `The ${callAt(blocks, index)} has no output.`, {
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
  const describe = ({ type, attributed, name }: Block, index: number): string | false => {
    if (type !== 'function_call' || attributed) return false;
    const needed = (namespaceNeeds.get(tools) ?? needsIn(tools)).get(name) ?? isAdded(name, index);
    return needed && `The ${callAt(history.blocks, index)}, a deferred, added or namespaced tool, has no namespace.`;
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

/** "Duplicate item found with id": github.com/OpenRouterTeam/ai-sdk-provider/issues/254. Of ids that OpenAI gives. */
function repeatedItems({ history }: Prompt, from: number): Hit[] {
  const { blocks } = history;
  const found = new BlockHits(history);
  const newer = new Map<string, number>();
  for (let index = blocks.length - 1; index >= (newer.size ? 0 : from); index--) {
    const { itemId, index: place } = blocks[index] as Block;
    if (place || !itemId) continue;
    const repeat = newer.get(itemId);
    if (repeat !== undefined)
      found.add(repeat, `Two items have the id ${itemId}.`, { subject: 'id', pointer: history.pointer(repeat, '/id') });
    if (index < from) newer.delete(itemId);
    else if (/^(rs|msg|fc)_/.test(itemId) && !PLACEHOLDER.test(itemId)) newer.set(itemId, index);
  }
  return found.hits.reverse();
}

export const checks: Checks = {
  tool: toolChecks,
  definition: definitionChecks,
  toolList: toolListChecks,
  message: itemChecks,
  frame: [strictOutput('text', 'format'), ...settingChecks],
  request: [
    callIdShape,
    { cause: 'message-shape', fix: 'Replay each item once.', applies: atVendor, find: repeatedItems },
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
  ],
};
