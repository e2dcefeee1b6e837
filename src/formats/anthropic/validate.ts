// What Anthropic's Messages API answers with 400. Sources: its pages on tool calls, tool search and prompt caching
// (2026-08-22) and on mid-conversation system messages (2026-11-01), and @anthropic-ai/sdk 1.25.0.

import { asArray, asObject, asString, type JsonObject, valueAt } from '../../json/value';
import { MIB } from '../../support/limits';
import { type Block, partOf } from '../../wire/block';
import type { Prompt } from '../../wire/prompt';
import { type Check, type Checks, type Hit, never } from '../shared/checks';
import { adjacentPairing, tooManyMarkers, unknownToolReference } from '../shared/common-checks';
import { typeOf } from '../shared/reading';
import type { RefusalCause } from '../shared/refusal-causes';
import { definesTool, featureChecks } from './validate-features';
import { thinkingAfterEdit } from './validate-thinking';
import { markedDeferredTool, strictOutput, toolChecks, toolListChecks } from './validate-tools';

/** A check of each content block of a message. */
function eachBlock(
  cause: RefusalCause,
  fix: string,
  describe: (block: JsonObject, message: JsonObject) => string | false | undefined,
): Check<JsonObject> {
  const find = (message: JsonObject): Hit[] => {
    const hits: Hit[] = [];
    asArray(message.content).forEach((block, index) => {
      const fault = describe(asObject(block), message);
      if (fault) hits.push({ pointer: `/content/${index}`, message: fault });
    });
    return hits;
  };
  return { cause, fix, find };
}

function malformedResult({ type, content, tool_use_id, status, is_error }: JsonObject): string | false {
  if (type !== 'tool_result') return false;
  const types = asArray(content).map(typeOf);
  if (asString(tool_use_id)?.startsWith('srvtoolu_'))
    return 'A tool_result answers a call that the server runs itself.';
  if (types.includes('tool_reference') && types.some((it) => it !== 'tool_reference'))
    return 'A tool_result mixes tool_reference with other content.';
  if (Array.isArray(content) && !content.length) return 'The content of a tool_result is an empty list.';
  return status != null && is_error != null && 'A tool_result has both status and is_error.';
}

function misplacedMarker(block: JsonObject): string | false {
  const definition = asObject(asObject(block.tool).definition);
  if (markedDeferredTool.find(definition, 0)) return 'A deferred definition has cache_control.';
  if (block.cache_control == null) return false;
  if (definition.cache_control != null) return 'Both a tool_addition and its definition have cache_control.';
  return (
    (typeOf(block)?.endsWith('thinking') || block.text === '') && 'A thinking block or an empty text has cache_control.'
  );
}

function clearedExtras({ clear_at, content, output_config }: JsonObject): Hit | false {
  if (clear_at !== 'next_user_message') return false;
  const index = asArray(content)
    .map(asObject)
    .findIndex(({ type, cache_control }) => type === 'tool_addition' || type === 'tool_removal' || cache_control);
  const pointer = index >= 0 ? `/content/${index}` : output_config != null && '/output_config';
  const message = 'A message with clear_at has a tool change, output_config or cache_control.';
  return pointer !== false && { pointer, message };
}

function markerLifetimes({ tools, system, history, cache }: Prompt): Hit | undefined {
  const markers = tools.markers.concat(system.markers, history.markers);
  if (!cache.automaticMarker?.ttl && markers.every(({ ttl }) => !ttl)) return undefined;
  const automatic = cache.automaticMarker && { ...cache.automaticMarker, path: '/cache_control' };
  const last = history.markers.at(-1);
  if (automatic && last?.covers === history.blocks.length && (last.ttl ?? '5m') !== (automatic.ttl ?? '5m')) {
    return { pointer: last.path, message: 'The top-level cache_control and the last block have different lifetimes.' };
  }
  const ordered = automatic ? [...markers, automatic] : markers;
  const firstShort = ordered.findIndex(({ ttl }) => ttl !== '1h');
  const late = ordered.find(({ ttl }, index) => ttl === '1h' && firstShort >= 0 && index > firstShort);
  return late && { pointer: late.path, message: 'A 1h cache marker follows a 5m one.' };
}

function misplacedContent({ history, held }: Prompt, from: number): Hit[] {
  const { blocks } = history;
  const hits: Hit[] = [];
  const unresolved = new Set<string | undefined>();
  let previous: Block | undefined;
  let systemStart = -1;
  const hit = (index: number, message: string, cause?: RefusalCause): number =>
    hits.push({ pointer: history.pointer(index), message, cause, identity: blocks[index]?.key });

  for (let index = from; index < blocks.length; index++) {
    const block = blocks[index] as Block;
    if (block.role === 'system') {
      if (block.type === 'output_config' || systemStart >= 0) continue;
      systemStart = index;
      const afterServerTool = previous?.kind === 'result' && previous.serverSide;
      if (previous ? previous.role === 'model' && !afterServerTool : !held)
        hit(index, 'A system message must follow a user turn.');
      else if (afterServerTool && block.kind === 'tool-change')
        hit(index, 'A tool change directly follows a paused assistant turn.');
      continue;
    }
    if (systemStart >= 0 && block.role === 'user' && previous)
      hit(systemStart, 'A system message is followed by a user turn.');
    if (block.serverSide) unresolved[block.kind === 'call' ? 'add' : 'delete'](block.callId);
    else if (unresolved.size && block.role === 'user' && block.kind !== 'result') {
      if (previous?.type === 'tool_result')
        hit(index, 'Other content follows the results while a server tool call is unresolved.', 'result-not-alone');
      unresolved.clear();
    }
    systemStart = -1;
    previous = block;
  }
  return hits;
}

function faultyDefinitions({ tools, history }: Prompt, from: number): Hit[] {
  const hits: Hit[] = [];
  if ((history.changes.at(-1) ?? -1) < from) return hits;
  let size = 0;
  for (const index of history.changes) {
    const block = history.blocks[index] as Block;
    const [event] = block.events ?? [];
    if (!event || !definesTool(block)) continue;
    const declared = tools.blocks.find(({ name }) => name === event.name);
    const type = declared && (typeOf(valueAt(partOf(block).value, 'tool', 'definition')) ?? 'custom');
    const family = (name = ''): string => name.replace(/_\d{8}$/, '').replace('function', 'custom');
    size += block.size;
    if (declared && family(type) !== family(declared.type)) {
      hits.push({
        pointer: history.pointer(index),
        subject: event.name,
        message: `The definition of ${event.name} reuses the name of a tool of another type.`,
      });
    }
    if (size > 4 * MIB)
      return [...hits, { pointer: history.pointer(index), message: 'Added definitions take more than 4 MB.' }];
  }
  return hits;
}

export const checks: Checks = {
  tool: toolChecks,
  toolList: toolListChecks,
  message: [
    eachBlock(
      'tool-result-shape',
      'Answer only client calls, with text or with references, and leave an empty content out.',
      malformedResult,
    ),
    eachBlock('marker-position', 'Move the marker to another block.', misplacedMarker),
    // Confirmed for Claude on Bedrock only. With a marker it is the fault above.
    {
      ...eachBlock(
        'empty-content',
        'Leave an empty text block out.',
        ({ text, cache_control }) => text === '' && cache_control == null && 'A text block is empty.',
      ),
      certain: never,
    },
    { cause: 'clear-at-content', fix: 'Put only plain text in a message with clear_at.', find: clearedExtras },
  ],
  request: [
    adjacentPairing({ mergesModelTurns: true, resultsComeFirst: true }),
    unknownToolReference,
    tooManyMarkers,
    strictOutput,
    {
      cause: 'marker-lifetime-order',
      fix: 'Put longer lifetimes first, in the order tools, system, messages.',
      find: markerLifetimes,
    },
    {
      cause: 'system-message-position',
      fix: 'Put a system message after a user turn, and send results alone while a server tool runs.',
      find: misplacedContent,
    },
    {
      cause: 'tool-definition',
      fix: 'Add fewer or smaller definitions, under names of their own.',
      find: faultyDefinitions,
    },
    ...featureChecks,
    {
      cause: 'conflicting-state',
      fix: 'Send one of the two.',
      find: ({ body: { fields } }) =>
        fields.compaction != null &&
        fields.context_management != null && {
          pointer: '/compaction',
          message: 'compaction cannot go with context_management.',
        },
    },
    {
      cause: 'missing-wait-tool',
      fix: 'Declare {"type": "wait_20261101", "name": "wait"} in tools.',
      find({ history, tools, held }, from) {
        let index = from;
        while (index < history.blocks.length && !history.blocks[index]?.async) index++;
        const lacking =
          index < history.blocks.length && !held && !tools.blocks.some(({ type }) => type?.startsWith('wait_'));
        return (
          lacking && {
            pointer: history.pointer(index),
            message: 'A result is still running, but there is no wait tool.',
          }
        );
      },
    },
  ],
  afterEdit: thinkingAfterEdit,
};
