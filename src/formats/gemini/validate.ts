// What generateContent answers with 400. Sources: Google's pages on thought signatures and function calling
// (2026-08-22), @google/genai 3.12.0, and github.com/google-gemini/gemini-cli/issues/3814.

import type { Block } from '../../wire/block';
import type { Prompt } from '../../wire/prompt';
import { type Checks, type Hit, never } from '../shared/checks';
import { duplicateTool, toolName } from '../shared/common-checks';
import type { RefusalCause } from '../shared/refusal-causes';
import { spelling } from './read';

interface Turn {
  start: number;
  fromModel: boolean;
  firstCall?: number;
  calls: number;
  results: number;
}

/** Adjacent model contents are one turn, as a streamed chat leaves them. Adjacent user contents are not. */
function turnsOf(blocks: Block[]): Turn[] {
  const turns: Turn[] = [];
  let turn: Turn | undefined;
  for (let index = 0; index < blocks.length; index++) {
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

const usesCache = ({ body }: Prompt): boolean => Boolean(body.fields[spelling(body, 'cachedContent')]);

function unpaired(prompt: Prompt): Hit[] {
  const { history } = prompt;
  const turns = turnsOf(history.blocks);
  return turns.flatMap(({ start, calls, results, fromModel }, index): Hit | [] => {
    const previous = turns[index - 1];
    const expected = previous?.calls ?? 0;
    const hit = (cause: RefusalCause, message: string): Hit => ({
      cause,
      pointer: history.pointer(start),
      message,
      identity: history.blocks[start]?.key,
    });
    // An explicit cache may hold the turns that came before.
    if (!previous && usesCache(prompt)) return [];
    if (!previous && calls) return hit('call-position', 'A function call turn must follow a user turn.');
    // The rest of responses that were split over several contents is the same fault.
    const straggler = previous && !previous.fromModel && turns[index - 2]?.calls;
    if (fromModel || results === expected || (straggler && previous.results < straggler)) return [];
    return hit(
      results > expected ? 'orphan-result' : 'missing-result',
      `This turn has ${results} function responses for the ${expected} calls before it.`,
    );
  });
}

function unsignedCalls({ history, facts }: Prompt): Hit[] {
  if (facts.signedCalls === 'no') return [];
  const { blocks } = history;
  // A picture or a voice message opens a turn too, unless it only accompanies a function response.
  const turnStart = blocks.findLastIndex(
    ({ role, kind, item }) => role === 'user' && (kind === 'text' || item.blocks.every((it) => it.kind === 'media')),
  );
  return turnsOf(blocks).flatMap(({ firstCall = -1 }) => {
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
  toolList: [
    toolName(/^[A-Za-z_][\w.:-]{0,127}$/, 'a letter or _, then up to 127 letters, digits, _ . : or -'),
    {
      ...toolName(/^([^:]{0,64}|.{129,})$/s, 'on Vertex, 64 characters at most and no colon'),
      applies: ({ host }) => host.quirks.shortToolNames === true,
      certain: never,
    },
    { ...duplicateTool, certain: never },
  ],
  message: [],
  request: [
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
    {
      cause: 'conflicting-state',
      fix: 'Put the system instruction, tools and tool config into the cached content.',
      find(prompt) {
        const { body, tools, system } = prompt;
        if (!usesCache(prompt)) return undefined;
        const config = body.prompt.get(spelling(body, 'toolConfig'));
        const hasConfig = config && !Array.isArray(config) && config.bytes.includes(':');
        const pointer = `/${spelling(body, 'cachedContent')}`;
        return (
          Boolean(tools.blocks.length || system.blocks.length || hasConfig) && {
            pointer,
            message: 'cachedContent cannot go with systemInstruction, tools or toolConfig.',
          }
        );
      },
    },
  ],
};
