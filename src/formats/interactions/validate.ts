// What Interactions answers with 400. Its own documentation says little, so a rule that is known only for
// generateContent is a warning here.

import { isObject, type JsonObject } from '../../json/value';
import type { Block } from '../../wire/block';
import type { Prompt } from '../../wire/prompt';
import { toolListChecks } from '../gemini/validate-tools';
import { adjacentPairing } from '../shared/call-checks';
import { type Check, type Checks, type Hit, never } from '../shared/checks';
import { undeclaredChoice } from '../shared/common-checks';
import { blocksOf } from '../shared/tidy';

const pairing = adjacentPairing({ mergesModelTurns: true, resultsComeFirst: false });

/** Only that a result's `call_id` must match a call is documented. */
const pairedCalls: Check<Prompt> = {
  ...pairing,
  find: (prompt, from) =>
    (pairing.find(prompt, from) as Hit[]).map((hit) => ({ ...hit, uncertain: hit.cause !== 'orphan-result' })),
};

/** The model's steps since the user last spoke, in runs that each came from one response, with their indexes. */
function currentResponses(blocks: Block[]): [index: number, block: Block][][] {
  const responses: [number, Block][][] = [];
  const start = blocks.findLastIndex(({ role, kind }) => role === 'user' && kind === 'text') + 1;
  for (let index = start; index < blocks.length; index++) {
    const block = blocks[index] as Block;
    if (block.role !== 'model') continue;
    if (blocks[index - 1]?.role !== 'model') responses.push([]);
    responses.at(-1)?.push([index, block]);
  }
  return responses;
}

/**
 * A thought without its signature is refused: github.com/googleapis/js-genai/issues/1735. A response with no thought at
 * all may have come that way, so that is a warning.
 */
function unsignedCalls({ history, facts }: Prompt): Hit[] {
  if (facts.signedCalls === 'no') return [];
  return currentResponses(history.blocks).flatMap((steps): Hit | [] => {
    const call = steps.find(([, { kind, serverSide }]) => kind === 'call' && !serverSide);
    if (!call || steps.some(([, { attributed }]) => attributed)) return [];
    const thought = steps.find(([, { kind }]) => kind === 'thinking');
    const [index, { name, key }] = call;
    return {
      pointer: history.pointer(thought?.[0] ?? index),
      message: thought
        ? `The thought before the call to ${name} has no signature.`
        : `No thought with a signature comes before the call to ${name}.`,
      subject: name,
      identity: key,
      uncertain: !thought || facts.signedCalls === 'likely',
    };
  });
}

const REQUIRED_FIELDS = new Map<unknown, string[]>([
  ['function_call', ['id', 'name', 'arguments']],
  ['function_result', ['call_id', 'result']],
]);

function malformed(step: JsonObject): Hit[] {
  const hits: Hit[] = (REQUIRED_FIELDS.get(step.type) ?? [])
    .filter((key) => step[key] == null)
    .map((key) => ({ pointer: '', subject: key, message: `This ${step.type} step has no ${key}.` }));
  if (step.type === 'function_call' && step.arguments != null && !isObject(step.arguments))
    hits.push({ pointer: '/arguments', message: "A call's arguments must be an object, not JSON text." });
  // Source: @ai-sdk/google 3.0.152, which met this refusal.
  const nested =
    step.type === 'user_input' ? blocksOf(step.content).findIndex((it) => it.type === 'function_result') : -1;
  if (nested >= 0)
    hits.push({ pointer: `/content/${nested}`, message: 'A function_result must be a step of its own.' });
  return hits;
}

export const checks: Checks = {
  tool: [
    {
      cause: 'tool-schema',
      fix: 'Write each function as an entry of its own: {"type": "function", "name", "description", "parameters"}.',
      find: (tool) => tool.type == null && { pointer: '', subject: 'tools', message: 'A tool entry has no type.' },
    },
  ],
  toolList: toolListChecks,
  message: [
    {
      cause: 'message-shape',
      fix: "Replay the model's steps as they came, and send each result as a step.",
      find: malformed,
    },
    {
      cause: 'message-shape',
      fix: 'Send steps, such as {"type": "user_input", "content": [...]} and {"type": "model_output", "content": [...]}.',
      find: ({ type, parts }) =>
        type == null &&
        parts != null && { pointer: '/parts', message: 'This step has parts, which only generateContent takes.' },
    },
  ],
  frame: [
    { ...undeclaredChoice(({ allowedTools = [] }) => allowedTools, '/generation_config/tool_choice'), certain: never },
  ],
  request: [
    pairedCalls,
    {
      cause: 'missing-thought-signature',
      fix: 'Replay each thought step with its signature. In a stream that comes as a thought_signature delta.',
      find: unsignedCalls,
    },
  ],
};
