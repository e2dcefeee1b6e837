// Where the agent and the script did not agree. The bytes alone cannot show these.

import { isSameAgent } from '../../check/link/agents';
import type { RequestContext } from '../../check/rules/rule';
import {
  type Ending,
  endedWell,
  failedAgent,
  type Mismatch,
  noHistory,
  notOffered,
  silentStart,
  stepsLeft,
  toolError,
  unexpectedResult,
  unplayedScript,
} from '../../check/rules/script-mismatch';
import { stringify } from '../../json/value';
import { isOpenEnded } from '../../scenario/scenario';
import { groupBy } from '../../support/collections';
import type { Block } from '../../wire/block';
import { textIn } from '../../wire/block';
import { type Conversation, mainTurnOf } from './conversations';
import type { ScriptedCall } from './play-step';
import { startOf, waitingStep } from './progress';
import type { ScriptedProvider } from './provider';
import type { Turn } from './turn';
import { ownIdOf } from './turn-index';

/** The index of each call's result, or -1. Where a client drops or renews ids, the newest results go by their order. */
function resultIndexes(calls: ScriptedCall[], blocks: Block[]): number[] {
  const modelEnd = blocks.findLastIndex(({ role }) => role === 'model');
  const newest = blocks.flatMap(({ kind }, index) => (kind === 'result' && index > modelEnd ? index : []));
  const byId = calls.map(({ id }) => blocks.findLastIndex((block) => block.kind === 'result' && ownIdOf(block) === id));
  return byId.some((index) => index >= 0) ? byId : calls.map((_, order) => newest[order] ?? -1);
}

/** A structured result is compared as JSON, in which the expected text would be escaped. */
function holdsText(result: Block | undefined, expected: string): boolean {
  const text = result ? textIn(result) : '';
  return text.includes(expected) || text.includes(stringify(expected).slice(1, -1));
}

function resultMismatches({ previous, progress, request }: Turn, context: RequestContext): Mismatch[] {
  const calls = previous?.progress.calls ?? [];
  const { blocks } = request.prompt.history;
  const indexes = resultIndexes(calls, blocks);
  return calls.flatMap((call, order) => {
    const index = indexes[order] ?? -1;
    const { expectResult } = call;
    // A step that expects the error's text means the error.
    if (expectResult !== undefined)
      return holdsText(blocks[index], expectResult) ? [] : unexpectedResult(call, index, progress.script, context);
    return blocks[index]?.failed ? toolError(call, index, progress.script, context) : [];
  });
}

function callMismatches({ reply, progress }: Turn, context: RequestContext): Mismatch[] {
  const found = reply.parts.flatMap((part) =>
    part.kind === 'server-search' ? part.finds.map(({ name }) => name) : [],
  );
  return progress.calls
    .filter(({ name }) => !found.includes(name) && context.view.access.get(name)?.state !== 'callable')
    .map((call) => notOffered(call, progress.script, context));
}

/** Of one request, and of the calls in its answer. */
export function mismatchesInTurn(turn: Turn, context: RequestContext): Mismatch[] {
  return [...resultMismatches(turn, context), ...callMismatches(turn, context)];
}

/** With no steps, nothing says which turns belong together. This names a main agent that never went on. */
function uncheckedHistory(turns: Turn[], numbers: Map<Turn, number>): Mismatch[] {
  for (const ofStart of groupBy(turns, ({ start }) => start).values()) {
    const main = mainTurnOf(ofStart);
    const own = ofStart.filter(({ request }) => main && isSameAgent(main.request, request));
    const openings = [...groupBy(own, ({ request }) => request.prompt.history.key).values()];
    const second = openings[1]?.[0];
    const wentOn = own.some(({ previous, next }) => previous || next.length);
    if (second && !wentOn) return [noHistory(openings.length, numbers.get(second))];
  }
  return [];
}

/** `numbers` has each turn's request number, and `endings` one for each start of the command. */
export function mismatchesInRun(
  { model, scenario, received }: ScriptedProvider,
  conversations: Conversation[],
  numbers: Map<Turn, number>,
  endings: Ending[],
): Mismatch[] {
  const short = conversations.flatMap(({ script, turns, last }) => {
    const step = waitingStep(last.progress);
    return step ? { script, step, first: numbers.get(turns[0] as Turn) ?? 0, last: numbers.get(last) ?? 0 } : [];
  });
  const unplayed = model.scripts.filter((script) => !conversations.some((it) => it.script === script));
  const unopened = unplayed.includes(scenario) ? waitingStep(startOf(scenario)) : undefined;
  const failure = endings.find((ending) => !endedWell(ending));
  // Steps that are left over after a crash are part of the crash.
  if (failure) return [failedAgent(failure, short.at(-1) ?? (unopened && { script: scenario, step: unopened }))];

  const sideCalls = received.filter(({ decision }) => decision?.kind === 'side-call').length;
  const played = new Set(conversations.flatMap(({ turns }) => turns.map(({ start }) => start)));
  const silent = played.size ? endings.findIndex((_, index) => !played.has(index + 1)) : -1;
  return [
    ...(unopened ? [stepsLeft({ script: scenario, step: unopened }, { sideCalls })] : []),
    ...short.map((stop) => {
      const afresh = short.find(({ script, first }) => script === stop.script && first > stop.last)?.first;
      return stepsLeft(stop, { sideCalls, afresh });
    }),
    ...unplayed.filter((script) => script !== scenario).map((script) => unplayedScript(script, scenario)),
    ...(silent < 0 ? [] : [silentStart(silent + 1, isOpenEnded(scenario))]),
    ...(isOpenEnded(scenario) ? uncheckedHistory(model.turns, numbers) : []),
  ];
}
