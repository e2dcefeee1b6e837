// What generateContent answers with 400. Sources: Google's pages on thought signatures and function calling
// (2026-08-22), @google/genai 3.12.0, and github.com/google-gemini/gemini-cli/issues/3814.

import { asObject, isObject, textOf } from '../../json/value';
import type { Block } from '../../wire/block';
import type { Prompt } from '../../wire/prompt';
import { type Checks, eachElement, type Hit, never } from '../shared/checks';
import { tooManyTools } from '../shared/common-checks';
import { emptyHistory } from '../shared/field-checks';
import type { RefusalCause } from '../shared/refusal-causes';
import { settingChecks, usesCache } from './validate-settings';
import { definitionChecks, toolListChecks } from './validate-tools';

interface TurnCounts {
  start: number;
  fromModel: boolean;
  firstCall?: number;
  calls: number;
  results: number;
}

/** Adjacent model contents are one turn, as a streamed chat leaves them. Adjacent user contents are not. */
function turnsOf(blocks: Block[], from: number): TurnCounts[] {
  const turns: TurnCounts[] = [];
  let turn: TurnCounts | undefined;
  for (let index = from; index < blocks.length; index++) {
    const block = blocks[index] as Block;
    const fromModel = block.role === 'model';
    if (!turn || (block.index === 0 && !(fromModel && turn.fromModel))) {
      turn = { start: index, fromModel, firstCall: undefined, calls: 0, results: 0 };
      turns.push(turn);
    }
    if (block.kind === 'result') turn.results++;
    if (block.kind === 'call' && turn.calls++ === 0) turn.firstCall = index;
  }
  return turns;
}

function unpaired(prompt: Prompt, from: number): Hit[] {
  const { history } = prompt;
  const turns = turnsOf(history.blocks, from);
  return turns.flatMap(({ start, calls, results, fromModel }, index): Hit | [] => {
    const previous = turns[index - 1];
    const expected = previous?.calls ?? 0;
    const subject = history.blocks[previous?.firstCall ?? start]?.name;
    const hit = (cause: RefusalCause, message: string): Hit => ({
      cause,
      subject,
      pointer: history.pointer(start),
      message,
      identity: history.blocks[start]?.key,
    });
    // An explicit cache may hold the turns that came before.
    if (!previous && (from > 0 || usesCache(prompt))) return [];
    if (!previous && calls) return hit('call-position', 'A function call turn must follow a user turn.');
    // The rest of responses that were split over several contents is the same fault.
    const straggler = previous && !previous.fromModel && turns[index - 2]?.calls;
    if (fromModel || results === expected || (straggler && previous.results < straggler)) return [];
    return hit(
      results > expected ? 'orphan-result' : 'missing-result',
      `This turn has ${results} function responses for the ${expected} calls before it${subject ? `, starting with ${subject}` : ''}.`,
    );
  });
}

function unsignedCalls({ history, facts }: Prompt, from: number): Hit[] {
  if (facts.signedCalls === 'no') return [];
  const { blocks } = history;
  // A picture or a voice message opens a turn too, unless it only accompanies a function response.
  const turnStart = blocks.findLastIndex(
    ({ role, kind, item, index }) =>
      role === 'user' && (kind === 'text' || (index === 0 && item.blocks.every((it) => it.kind === 'media'))),
  );
  return turnsOf(blocks, from).flatMap(({ firstCall = -1 }) => {
    const call = blocks[firstCall];
    if (!call || firstCall < turnStart || call.attributed) return [];
    const message = `The call to ${call.name} has no thoughtSignature.`;
    return {
      pointer: history.pointer(firstCall),
      message,
      subject: call.name,
      identity: call.key,
      uncertain: facts.signedCalls === 'likely',
    };
  });
}

export const checks: Checks = {
  tool: [],
  definition: definitionChecks,
  toolList: toolListChecks,
  message: [
    {
      cause: 'empty-content',
      fix: 'Leave a content with no parts out.',
      // Reports differ on an empty model turn.
      find: ({ role, parts }) =>
        role != null &&
        (parts == null || (Array.isArray(parts) && !parts.length)) && {
          pointer: '',
          subject: 'parts',
          message: 'A content has no parts.',
          uncertain: role === 'model',
        },
    },
    {
      cause: 'message-shape',
      fix: 'Give it the name of the call, and an object such as {"output": ...} as its response.',
      find: eachElement('parts', ({ functionResponse, function_response }) => {
        const result = functionResponse ?? function_response;
        if (!result) return false;
        const { name, response } = asObject(result);
        if (!name) return 'A function response has no name.';
        return response != null && !isObject(response) && `The response of ${textOf(name)} is not an object.`;
      }),
    },
    {
      cause: 'message-shape',
      fix: 'Use the roles user and model, and systemInstruction for system text.',
      certain: never,
      find: ({ role }) =>
        (role === 'system' || role === 'assistant') && {
          pointer: '/role',
          message: `This format has no ${role} role.`,
        },
    },
  ],
  frame: [tooManyTools, ...settingChecks],
  request: [
    emptyHistory('contents'),
    {
      cause: 'missing-result',
      fix: 'Answer all calls of a model turn in the one content that follows it.',
      find: unpaired,
    },
    {
      cause: 'missing-thought-signature',
      fix: 'Replay each part with its thoughtSignature. For a call that Gemini did not make, send "skip_thought_signature_validator".',
      find: unsignedCalls,
    },
  ],
};
