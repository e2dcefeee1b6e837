// What Chat Completions and compatible APIs answer with 400. Sources: openai 7.83.0, @ai-sdk/moonshotai 3.0.98,
// github.com/openai/openai-openapi/issues/541, and errors reported in public issues.

import { asArray, valueAt } from '../../json/value';
import { type Block, partOf } from '../../wire/block';
import type { Prompt } from '../../wire/prompt';
import { always, type Checks, type Hit, never } from '../shared/checks';
import { adjacentPairing, duplicateTool, toolName } from '../shared/common-checks';
import { demandsPairing, strictOutput, strictSchema } from '../shared/openai-checks';

const takesMessageTools = ({ host }: Prompt): boolean => host.quirks.messageTools === true;

function toolsWithReasoning({ model, facts, tools, body, firstParty }: Prompt): Hit | false {
  if (!firstParty || !tools.blocks.length) return false;
  const effort = body.fields.reasoning_effort;
  const refused = {
    'any-effort': false,
    'no-effort': effort != null && effort !== 'none',
    'likely-no-effort': effort != null && effort !== 'none',
    'effort-none': effort !== 'none',
    unsupported: true,
  };
  const uncertain = facts.chatTools === 'likely-no-effort';
  const message = `${model} takes no function tools on Chat Completions while it reasons.`;
  return (
    refused[facts.chatTools] && {
      pointer: effort ? '/reasoning_effort' : '/tools',
      message,
      uncertain,
    }
  );
}

function callsWithoutReasoning({ host, facts, body, history }: Prompt, from: number): Hit[] {
  const mode = valueAt(body.fields.thinking, 'type');
  if (mode === 'disabled' || host.quirks.reasoningContent !== 'required') return [];
  const thinks = mode === 'enabled' || facts.thinksByDefault === 'yes';
  if (!thinks && facts.thinksByDefault === 'no') return [];
  const { blocks } = history;
  const hits: Hit[] = [];
  // Some DeepSeek models want it only for the turn under way.
  let uncertain = !thinks;
  for (let index = blocks.length - 1; index >= from; index--) {
    const { role, kind, path, attributed, callId, name } = blocks[index] as Block;
    uncertain ||= role === 'user' && kind !== 'result';
    if (path !== '/tool_calls/0' || attributed) continue;
    const message = `The turn with the call ${callId} has no reasoning_content.`;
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
    const message = `The call ${block.callId} to ${block.name} has no thought_signature.`;
    hits.unshift({
      pointer: history.pointer(index),
      message,
      subject: block.name,
      uncertain: facts.signedCalls === 'likely',
    });
  }
  return hits;
}

export const checks: Checks = {
  tool: [strictSchema('function')],
  toolList: [toolName(/^[\w-]{1,64}$/, '1 to 64 letters, digits, _ or -'), { ...duplicateTool, certain: never }],
  message: [
    {
      cause: 'tools-message-shape',
      fix: 'Send {"role": "system", "tools": [...]} with at least one tool and no content key.',
      certain: takesMessageTools,
      find(message) {
        if (message.tools == null) return undefined;
        const malformed = 'content' in message || message.role !== 'system' || !asArray(message.tools).length;
        return (
          malformed && {
            pointer: '',
            message: 'A message with tools must be a system message with nothing else in it.',
          }
        );
      },
    },
  ],
  request: [
    { ...adjacentPairing({ mergesModelTurns: false, resultsComeFirst: true }), certain: demandsPairing },
    strictOutput('response_format', 'json_schema'),
    {
      cause: 'tools-with-reasoning',
      fix: 'Set reasoning_effort to "none" where the model has it, or use the Responses API.',
      find: toolsWithReasoning,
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
