// How far a conversation has come in its script, and the answer that takes it one request further.

import type { ModelStep, Scenario, Step } from '../../scenario/scenario';
import { isOpenEnded } from '../../scenario/scenario';
import type { Restart } from '../../wire/capture';
import { playStep, type ScriptedCall, type ScriptedPart, searchesBefore } from './play-step';
import { FILLER, plainAnswer } from './replies';
import type { ModelRequest } from './request';

export interface Progress {
  script: Scenario;
  /** How many steps have been played. */
  played: number;
  /** The calls whose results the next request should hold. */
  calls: ScriptedCall[];
  /** Deferred tools that a history has revealed, or that were searched for. */
  revealed: ReadonlySet<string>;
  /** Of a step that was passed in the middle of an answer, and so bears on the next request. */
  restart?: Restart;
}

export interface PlayedAnswer {
  parts: ScriptedPart[];
  /** The last step before the request, and why the request may start the cache afresh. */
  step: number;
  restart?: Restart;
  /** Where the conversation stands after the answer. */
  progress: Progress;
}

const isCall = (part: ScriptedPart): part is ScriptedCall => part.kind === 'call';

export function startOf(script: Scenario): Progress {
  return { script, played: 0, calls: [], revealed: new Set() };
}

function nextModelStep({ script, played }: Progress): ModelStep | undefined {
  return script.steps.slice(played).find((step) => step.kind === 'model');
}

/** The steps that the agent plays itself before its next request. */
export function agentStepsDue(progress: Progress): Step[] {
  const next = nextModelStep(progress);
  return progress.script.steps.slice(progress.played, next ? next.position - 1 : undefined);
}

export function toolsCalledIn(step: Step | undefined, { loader }: Scenario): string[] {
  const actions = step?.kind === 'model' ? step.actions : [];
  return actions.flatMap((it) => (it.kind === 'call' ? it.name : it.kind === 'load' ? loader.name : []));
}

export function toolsCalledNext(progress: Progress): string[] {
  return toolsCalledIn(nextModelStep(progress), progress.script);
}

export function summaryDue(progress: Progress): string | undefined {
  return agentStepsDue(progress).findLast((step) => step.kind === 'compact')?.summary;
}

/** The first step that needs a request which has not come. */
export function waitingStep({ script, played, calls }: Progress): Step | undefined {
  const next = script.steps.slice(played).find(({ kind }) => kind === 'user' || kind === 'model');
  return next ?? (calls.length ? script.steps.at(-1) : undefined);
}

export function isOver(progress: Progress): boolean {
  return !isOpenEnded(progress.script) && !waitingStep(progress);
}

/** Compaction also resets what was revealed, so it outranks the others. */
function restartAfter(steps: Step[], earlier: Restart | undefined): Restart | undefined {
  const kinds = [earlier, ...steps.map(({ kind }) => kind)];
  return (['compact', 'handoff', 'switch'] as const).find((kind) => kinds.includes(kind));
}

function revealedBy({ prompt }: ModelRequest): string[] {
  return prompt.history.blocks
    .flatMap(({ events }) => events ?? [])
    .filter(({ action, deferred }) => action === 'enable' || (action === 'define' && !deferred))
    .map(({ name }) => name);
}

/** Conversations that run at once are numbered as they arrive, so a snapshot must not hold on to the number. */
export const CONVERSATION_NUMBER: RegExp = /(?<=This is answer \d+ in conversation )\d+/g;

function playOpenEnded(before: Progress, request: ModelRequest, idPrefix: string): PlayedAnswer {
  const step = before.played + 1;
  // No two answers are the same, so each shows which conversation a later request belongs to.
  const text = `This is answer ${step} in conversation ${idPrefix.slice(1, -1) || 1}.`;
  const part = plainAnswer(`${idPrefix}${step}`, text, request);
  return { parts: [part], step, progress: { ...before, played: step } };
}

/** A search that the server runs, or that is skipped, shares its answer with the next step. */
export function playAnswer(before: Progress, request: ModelRequest, idPrefix: string): PlayedAnswer {
  const { script } = before;
  if (isOpenEnded(script)) return playOpenEnded(before, request, idPrefix);
  const due = agentStepsDue(before);
  const restart = restartAfter(due, before.restart);
  const revealed = new Set([...(restart === 'compact' ? [] : before.revealed), ...revealedBy(request)]);
  const firstPlayed = before.played + due.length;
  const parts: ScriptedPart[] = [];
  let played = firstPlayed;
  let hasSpoken = false;
  for (const step of script.steps.slice(firstPlayed)) {
    if (step.kind === 'user') break;
    if (step.kind === 'model') {
      const playing = { script, step, request, id: `${idPrefix}${step.position}` };
      parts.push(...searchesBefore(playing, revealed));
      if (parts.some(isCall)) break;
      parts.push(...playStep(playing));
      for (const action of step.actions)
        if (action.kind === 'search') for (const name of action.finds) revealed.add(name);
      hasSpoken = !step.actions.length;
    }
    played = step.position;
    if (hasSpoken || parts.some(isCall)) break;
  }
  const calls = parts.filter(isCall);
  if (!hasSpoken && !calls.length) parts.push({ kind: 'text', id: `${idPrefix}end_${played}`, text: FILLER });
  const passed = restartAfter(script.steps.slice(firstPlayed, played), undefined);
  return { parts, step: firstPlayed, restart, progress: { script, played, calls, revealed, restart: passed } };
}
