// What Anthropic's Messages API answers with 400. Sources: its pages on tool calls, tool search and prompt caching
// (2026-08-22) and on mid-conversation system messages (2026-11-01), and @anthropic-ai/sdk 1.25.0.

import { valueAt } from '../../json/value';
import { MIB } from '../../support/limits';
import { type Block, partOf } from '../../wire/block';
import type { Prompt } from '../../wire/prompt';
import { adjacentPairing, callAt, callIdShape, repeatedCallId } from '../shared/call-checks';
import { BlockHits, type Checks, type Hit, never } from '../shared/checks';
import { markerLifetimes, onClaude, prefill } from '../shared/claude-checks';
import { emptySystemText, hitsIn, tooManyMarkers, unknownToolReference } from '../shared/common-checks';
import { emptyHistory } from '../shared/field-checks';
import { typeOf } from '../shared/reading';
import { definesTool, featureChecks } from './validate-features';
import { isBlankMessage, messageChecks } from './validate-messages';
import { settingChecks } from './validate-settings';
import { endsInThinking, thinkingAfterEdit } from './validate-thinking';
import { definitionChecks, markedDeferredTool, strictOutput, toolListChecks } from './validate-tools';

/** A larger message has content, and need not be parsed to tell. */
const EMPTY_MESSAGE_BYTES = 40;

function misplacedContent({ history, held }: Prompt, from: number): Hit[] {
  const { blocks } = history;
  const hits: Hit[] = [];
  let previous: Block | undefined;
  let systemStart = -1;
  const hit = (index: number, message: string): number =>
    hits.push({ pointer: history.pointer(index), message, identity: blocks[index]?.key });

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
    systemStart = -1;
    previous = block;
  }
  return hits;
}

/** A server's call stays open while the client answers its own: github.com/anthropics/claude-code/issues/95406. */
function unpairedServerTools({ history, held }: Prompt, from: number): Hit[] {
  const { blocks } = history;
  const found = new BlockHits(history);
  const open = new Map<string | undefined, number>();
  let called: Set<string | undefined> | undefined;
  for (let index = from; index < blocks.length; index++) {
    const { serverSide, kind, type, role, callId, key } = blocks[index] as Block;
    if (serverSide && kind === 'call') open.set(callId, index);
    else if (serverSide) {
      if (open.delete(callId) || held || type === 'tool_result') continue;
      called ??= new Set(blocks.filter((block) => block.kind === 'call').map((block) => block.callId));
      if (!called.has(callId))
        found.add(index, `The ${type} for ${callId ?? 'no id'} answers no call.`, {
          cause: 'orphan-result',
          subject: type,
        });
    } else if (open.size && role === 'user' && kind !== 'result') {
      if (blocks[index - 1]?.type === 'tool_result') {
        const message = 'Other content follows the results while a server tool call is unresolved.';
        found.add(index, message, { cause: 'result-not-alone', identity: key });
      } else for (const call of open.values()) found.add(call, `The server's ${callAt(blocks, call)} has no result.`);
      open.clear();
    }
  }
  return found.hits;
}

/** Only the last message may be empty, and only if it is the assistant's. */
function emptyAssistantTurns({ history }: Prompt, from: number): Hit[] {
  const { blocks } = history;
  const isEmpty = (block: Block): boolean =>
    block.role === 'model' &&
    block.item.blocks.length === 1 &&
    block.size < EMPTY_MESSAGE_BYTES &&
    isBlankMessage(valueAt(block.item.piece.value, 'content'));
  return hitsIn(
    history,
    (block, index) => index < blocks.length - 1 && isEmpty(block) && 'An assistant message is blank.',
    from,
  );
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
  tool: [
    markedDeferredTool,
    {
      cause: 'tool-schema',
      fix: 'Send its name, description and input_schema, with no type.',
      applies: onClaude,
      find: ({ type }) => type === 'function' && { pointer: '/type', message: "A tool is written in OpenAI's format." },
    },
  ],
  definition: definitionChecks,
  toolList: toolListChecks,
  message: messageChecks,
  frame: [strictOutput, { ...emptySystemText, applies: onClaude }, ...settingChecks],
  request: [
    emptyHistory('messages'),
    {
      cause: 'missing-result',
      fix: "Replay a server tool's call and its result together, or drop both. While one runs, send only results.",
      find: unpairedServerTools,
    },
    callIdShape,
    repeatedCallId,
    prefill,
    endsInThinking,
    {
      cause: 'empty-content',
      fix: 'Leave the message out.',
      applies: onClaude,
      certain: never,
      find: emptyAssistantTurns,
    },
    adjacentPairing({ mergesModelTurns: true, resultsComeFirst: true }),
    unknownToolReference,
    tooManyMarkers,
    markerLifetimes,
    {
      cause: 'system-message-position',
      fix: 'Put a system message after a user turn.',
      find: misplacedContent,
    },
    {
      cause: 'tool-definition',
      fix: 'Add fewer or smaller definitions, under names of their own.',
      find: faultyDefinitions,
    },
    ...featureChecks,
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
