// What Chat Completions and compatible APIs answer with 400. Sources: openai 7.83.0, @ai-sdk/moonshotai 3.0.98,
// github.com/openai/openai-openapi/issues/541, and errors reported in public issues.

import { valueAt } from '../../json/value';
import { type Block, partOf } from '../../wire/block';
import type { Prompt } from '../../wire/prompt';
import { adjacentPairing, callAt, callIdShape } from '../shared/call-checks';
import { always, type Checks, type Hit, never } from '../shared/checks';
import { onClaude, prefill } from '../shared/claude-checks';
import { duplicateTool, hitsIn, toolName, tooManyMarkers, tooManyTools } from '../shared/common-checks';
import { emptyHistory, sentToVendor } from '../shared/field-checks';
import { demandsPairing, gptDefinitionChecks, strictOutput } from '../shared/openai-checks';
import { CLAUDE_SCHEMA, OBJECT_ROOT, schemaCheck } from '../shared/schema-checks';
import { messageChecks, takesMessageTools } from './validate-messages';
import { settingChecks, thinks } from './validate-settings';

function callsWithoutReasoning(prompt: Prompt, from: number): Hit[] {
  const { host, facts, history } = prompt;
  const { reasoningContent } = host.quirks;
  const isDemanded = reasoningContent === 'required' || (reasoningContent && facts.demandsReasoning);
  if (!isDemanded || thinks(prompt) === 'no') return [];
  const { blocks } = history;
  const hits: Hit[] = [];
  // Some DeepSeek models want it only for the turn under way.
  let uncertain = thinks(prompt) === 'likely';
  for (let index = blocks.length - 1; index >= from; index--) {
    const { role, kind, path, attributed, name } = blocks[index] as Block;
    uncertain ||= role === 'user' && kind !== 'result';
    if (path !== '/tool_calls/0' || attributed) continue;
    const message = `The turn with the ${callAt(blocks, index)} has no reasoning_content.`;
    hits.unshift({ pointer: history.pointer(index), message, subject: name, uncertain });
  }
  return hits;
}

function unsignedCalls({ host, facts, history }: Prompt, from: number): Hit[] {
  const hits: Hit[] = [];
  const signs = host.quirks.signsChatCalls && facts.signedCalls !== 'no';
  for (let index = history.blocks.length - 1; signs && index >= from; index--) {
    const block = history.blocks[index] as Block;
    if (block.role === 'user' && block.kind !== 'result') break;
    if (block.path !== '/tool_calls/0' || valueAt(partOf(block).value, 'extra_content', 'google', 'thought_signature'))
      continue;
    const message = `The ${callAt(history.blocks, index)} has no thought_signature.`;
    hits.unshift({
      pointer: history.pointer(index),
      message,
      subject: block.name,
      uncertain: facts.signedCalls === 'likely',
    });
  }
  return hits;
}

function userAfterResult({ host, history }: Prompt, from: number): Hit[] | undefined {
  if (!host.quirks.refusesUserAfterResult) return undefined;
  const describe = ({ role, kind, item }: Block, index: number): string | false => {
    const previous = history.blocks[index - 1];
    const follows = previous?.kind === 'result' && previous.item !== item && role === 'user' && kind !== 'result';
    return follows && 'A user message directly follows a tool result.';
  };
  return hitsIn(history, describe, from);
}

function developerMessages({ host, system, history }: Prompt, from: number): Hit[] | undefined {
  if (!host.quirks.refusesDeveloperRole) return undefined;
  const describe = ({ role, item }: Block): string | false =>
    role === 'system' && valueAt(item.piece.value, 'role') === 'developer' && 'This host has no developer role.';
  return [...hitsIn(system, describe), ...hitsIn(history, describe, from)];
}

const objectRoot = schemaCheck(
  [{ ...OBJECT_ROOT, certain: always }],
  ({ host }) => host.quirks.demandsObjectSchemas === true,
);

export const checks: Checks = {
  tool: [
    {
      cause: 'tool-schema',
      fix: 'Put the name, description and parameters under "function".',
      applies: sentToVendor,
      find: (entry) =>
        entry.type === 'function' &&
        entry.function == null && { pointer: '', message: 'A function tool has no "function".' },
    },
  ],
  // A gateway in front of Claude may mend a schema, or pass it on.
  definition: [
    ...gptDefinitionChecks,
    schemaCheck(CLAUDE_SCHEMA, onClaude),
    {
      ...objectRoot,
      find: (tool) => tool.schema != null && objectRoot.find(tool, 0),
    },
  ],
  toolList: [toolName(/^[\w-]{1,64}$/, '1 to 64 letters, digits, _ or -'), { ...duplicateTool, certain: never }],
  message: messageChecks,
  frame: [tooManyTools, strictOutput('response_format', 'json_schema'), ...settingChecks],
  request: [
    { ...adjacentPairing({ mergesModelTurns: false, resultsComeFirst: true }), certain: demandsPairing },
    callIdShape,
    emptyHistory('messages'),
    { cause: 'message-shape', fix: 'Use the role system.', certain: always, find: developerMessages },
    // A gateway passes these on to Claude, unless it mends them.
    { ...tooManyMarkers, applies: onClaude, certain: never },
    { ...prefill, certain: never },
    {
      cause: 'message-order',
      fix: 'Put an assistant message between them, or add the text to the result.',
      certain: always,
      find: userAfterResult,
    },
    {
      cause: 'message-order',
      fix: 'End with a user message or a result, or set "prefix": true on the assistant message.',
      certain: always,
      find({ host, history }) {
        const last = history.blocks.at(-1);
        const unmarked =
          host.quirks.marksPrefill &&
          last?.role === 'model' &&
          last.kind === 'text' &&
          !valueAt(last.item.piece.value, 'prefix');
        return (
          unmarked && {
            pointer: history.pointer(history.blocks.length - 1, ''),
            message: "The last message is the assistant's.",
          }
        );
      },
    },
    {
      cause: 'missing-reasoning',
      fix: 'Replay reasoning_content with each assistant message that calls a tool.',
      certain: always,
      find: callsWithoutReasoning,
    },
    {
      cause: 'missing-thought-signature',
      fix: 'Replay each tool call with its extra_content.',
      certain: always,
      find: unsignedCalls,
    },
    {
      cause: 'unsupported-on-model',
      fix: 'Use Kimi K3 or later, or put the tool in tools.',
      certain: takesMessageTools,
      find: ({ history, model, facts }) =>
        history.changes.length > 0 &&
        facts.family === 'kimi' &&
        facts.toolChanges === 'none' && {
          pointer: history.pointer(history.changes[0] as number),
          message: `${model} takes no message with tools.`,
        },
    },
  ],
};
