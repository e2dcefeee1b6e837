// Checks what agents sent to their scripted providers: the bytes by the ordinary rules, the rest against the script.

import { type Batch, conclude } from '../check/conclude';
import type { FailOn, Report, Run } from '../check/report';
import { conversationsIn } from '../check/rules/budgets';
import { type Ending, extraRequest, type Mismatch, refusedRequest } from '../check/rules/script-mismatch';
import { unjudgedExpectations } from '../check/rules/unmatched-name';
import { RunChecker } from '../check/run-checker';
import type { Scenario } from '../scenario/scenario';
import { isOpenEnded } from '../scenario/scenario';
import { groupBy } from '../support/collections';
import type { Capture } from '../wire/capture';
import { PieceStore } from '../wire/pieces';
import { type Conversation, conversationsOf, mainTurnOf } from './script/conversations';
import { mismatchesInRun, mismatchesInTurn } from './script/mismatches';
import type { Decision } from './script/model';
import { waitingStep } from './script/progress';
import type { Received, ScriptedProvider } from './script/provider';
import type { Turn } from './script/turn';

/** One scenario, played to its end. */
export interface FinishedRun {
  provider: ScriptedProvider;
  /** One for each start of the command, and none for an agent in this process. */
  endings: Ending[];
  /** How many of the requests the first start sent. */
  inFirstStart?: number;
}

/** Keeps the requests: for `--emit` and for snapshots. */
export interface RequestKeeper {
  add(capture: Capture): void;
  endRun(checker: RunChecker): Promise<void>;
  dropRun(): void;
  commit(): void;
  discard(): void;
}

type ScriptPlace = Pick<Capture, 'conversation' | 'script' | 'step' | 'restart'>;

function placeOf(decision: Decision | undefined, number: number, homes: Map<Turn, Conversation>): ScriptPlace {
  if (!decision?.turn) return {};
  const { kind, turn } = decision;
  const home = homes.get(turn);
  if (kind === 'past-the-end') return { conversation: home?.label, script: home?.script.script };
  // A guard is shown whatever part of a conversation its caller likes, so one such call does not continue another.
  if (!home || kind === 'side-call' || kind === 'warm-up') return { conversation: `side-${number}` };
  return {
    conversation: home.label,
    script: home.script.script,
    step: turn.step,
    restart: kind === 'step' ? turn.restart : undefined,
  };
}

/** Each request with its place in its script, if it has one. */
export function placedRequests(
  { received, model }: ScriptedProvider,
  conversations = conversationsOf(model.turns),
): Received[] {
  const homes = new Map(conversations.flatMap((home) => home.turns.map((turn) => [turn, home] as const)));
  return received.map((it, index) => ({
    ...it,
    capture: { ...it.capture, ...placeOf(it.decision, index + 1, homes) },
  }));
}

/** Each conversation of a suite may show the same mismatch. */
function folded(mismatches: Mismatch[]): Mismatch[] {
  const groups = groupBy(mismatches, ({ cause, subject }) => `${cause} ${subject}`);
  return [...groups.values()].map((group) => ({ ...group[0], count: group.length }));
}

/** Later starts read what the first one cached, so an average over them would fall with their number. */
function billAlone(requests: Received[], scenario: Scenario): Run['first_start'] {
  const checker = new RunChecker({ source: scenario.source, store: new PieceStore(), scenario, live: true });
  for (const { capture } of requests) checker.add(capture);
  const run = checker.finish();
  return { conversations: conversationsIn([run]), bill: run.bill };
}

async function checkRun(
  { provider, endings, inFirstStart }: FinishedRun,
  keeper: RequestKeeper,
  exactBytes?: boolean,
): Promise<Batch> {
  const { scenario, received, refusals, model } = provider;
  const { source } = scenario;
  const conversations = conversationsOf(model.turns);
  const named = mainTurnOf(model.turns)?.request.prompt ?? received.find(({ prompt }) => prompt)?.prompt;
  const target = `${named?.provider}:${named?.model}`;
  const checker = new RunChecker({ source, target, store: new PieceStore(), scenario, exactBytes, live: true });

  const numbers = new Map<Turn, number>();
  const mismatches = [...refusals.values()].map(({ kind, message }) => refusedRequest(kind, message));
  const requests = placedRequests(provider, conversations);
  for (const { capture, decision } of requests) {
    const placed = { ...capture, source, target };
    const context = checker.add(placed);
    keeper.add(placed);
    if (context && decision?.kind === 'past-the-end')
      mismatches.push(extraRequest(decision.turn.progress.script, context));
    if (context && decision?.kind === 'step' && placed.conversation) {
      numbers.set(decision.turn, context.request.number);
      mismatches.push(...mismatchesInTurn(decision.turn, context));
    }
  }
  const ofRun = mismatchesInRun(provider, conversations, numbers, endings);
  for (const mismatch of folded([...mismatches, ...ofRun])) checker.report('script-mismatch', mismatch);

  // A script that was cut short must neither replace a snapshot nor be compared with one.
  const isWhole = isOpenEnded(scenario)
    ? ofRun.every(({ severity }) => severity !== 'error')
    : conversations.some(({ script }) => script === scenario) &&
      !conversations.some(({ last }) => waitingStep(last.progress));
  if (isWhole) await keeper.endRun(checker);
  else keeper.dropRun();
  const run = checker.finish();
  run.findings.push(...unjudgedExpectations(scenario, target));
  if (endings.length > 1) run.first_start = billAlone(requests.slice(0, inFirstStart), scenario);
  return { scenario, runs: [run] };
}

export async function reportOn(
  runs: AsyncIterable<FinishedRun> | Iterable<FinishedRun>,
  keeper: RequestKeeper,
  { bytes, failOn, skippedFiles }: { bytes?: boolean; failOn?: FailOn; skippedFiles?: number },
): Promise<Report> {
  try {
    const batches: Batch[] = [];
    for await (const run of runs) batches.push(await checkRun(run, keeper, bytes));
    const report = conclude(batches, failOn, { skipped_files: skippedFiles });
    keeper.commit();
    return report;
  } finally {
    keeper.discard();
  }
}
