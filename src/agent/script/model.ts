// The scripted model. It decides which conversation a request belongs to, and answers with that one's next step.

import { isSameAgent } from '../../check/link/agents';
import { FORMATS } from '../../formats';
import type { Reply } from '../../formats/shared/responding';
import type { ModelPart } from '../../resolver/conversation';
import { isOpenEnded, type Scenario, scenarioFor } from '../../scenario/scenario';
import { Refusal } from '../transport/exchange';
import { isOver, playAnswer, startOf, summaryDue } from './progress';
import { FILLER, plainAnswer, replyOf, sideCallAnswer } from './replies';
import { isRepeat, type ModelRequest, meetsMatch } from './request';
import {
  allowsNextStep,
  asksForSummary,
  followsWithoutHistory,
  isChangedAgent,
  isTaskFrom,
  opensMainScript,
  takesOver,
} from './speaker';
import { isNewest, type Turn } from './turn';
import { TurnIndex } from './turn-index';

export type Decision =
  | { kind: 'step' | 'retry'; reply: Reply; turn: Turn }
  /** `turn` is the one whose history it was sent, if any. */
  | { kind: 'side-call' | 'warm-up'; reply: Reply; turn?: Turn }
  | { kind: 'past-the-end'; reply?: undefined; turn: Turn };

/** An agent that loops until it gets a tool call would never end where no step makes one. */
const MOST_OPEN_ENDED_TURNS = 500;
/** A tool that starts its own agent again would be called by each new conversation, without end. */
const MOST_AWAITING_RESULTS = 500;
const RUNAWAY = `${MOST_AWAITING_RESULTS} conversations are waiting for their tools. If a tool starts the agent again, give that one an entry in "scripts".`;

export class ScriptedModel {
  /** The scenario as it binds the main agent, and then each of its `scripts`. */
  readonly scripts: Scenario[];
  /** Which start of the command is running, from 1. */
  start = 1;
  private readonly index = new TurnIndex();
  private idPrefixes = 1;
  private sideCalls = 0;
  /** How many answers made calls whose results have not come back. */
  private awaitingResults = 0;

  constructor(private readonly scenario: Scenario) {
    this.scripts = [scenario, ...scenario.scripts.map(({ name }) => scenarioFor(scenario, name))];
  }

  /** In the order of their requests. */
  get turns(): Turn[] {
    return this.index.turns;
  }

  decide(request: ModelRequest): Decision {
    const decision = this.choose(request);
    if (decision.kind !== 'step' && decision.kind !== 'retry') return decision;
    // A retry counts too, since an agent that its own tool starts again sends the same first request each time.
    const { previous, progress } = decision.turn;
    this.awaitingResults += Math.sign(progress.calls.length) - Math.sign(previous?.progress.calls.length ?? 0);
    return decision;
  }

  /** Lets later requests name the response by this id. */
  store(responseId: string, { turn }: Decision): void {
    if (turn) this.index.addResponse(responseId, turn);
  }

  private choose(request: ModelRequest): Decision {
    const { prompt } = request;
    // A finished conversation of an earlier start may be in the agent's memory, but each start plays from the top.
    const candidates = this.index
      .candidatesFor(request)
      .filter((it) => it.start === this.start || !isOver(it.progress));
    const asks = FORMATS[prompt.format].respond.asksFor?.(prompt);
    if (asks === 'compaction') return this.summarise(request, candidates[0]);
    const script = this.scriptFor(request);
    if (asks === 'warm-up' && script === this.scenario)
      return {
        kind: 'warm-up',
        reply: this.sideReply(request, (id) => [plainAnswer(id, FILLER, request)]),
        turn: candidates[0],
      };

    const playable = candidates.filter(({ progress }) => allowsNextStep(progress, request));
    const previous =
      playable.find((turn) => isSameAgent(turn.request, request)) ??
      playable.find(
        (turn) => this.mayPlay(turn, script) && (takesOver(turn, request) || isChangedAgent(turn, request)),
      );
    if (!previous && this.awaitingResults >= MOST_AWAITING_RESULTS) throw new Refusal('bad-request', RUNAWAY);
    const waiting = (previous?.next ?? this.turns).filter((turn) => isNewest(turn) && turn.start === this.start);
    const repeated = waiting.find((turn) => isRepeat(turn.request, request));
    if (repeated) return { kind: 'retry', reply: repeated.reply, turn: repeated };
    return previous ? this.goOn(previous, request) : this.decideUnlinked(request, script, waiting, candidates[0]);
  }

  private scriptFor(request: ModelRequest): Scenario {
    const index = this.scenario.scripts.findIndex(({ match }) => meetsMatch(request, match));
    return index < 0 ? this.scenario : (this.scripts[index + 1] as Scenario);
  }

  /** A request that a script's `match` picks belongs to that script, unless it is plainly another conversation's. */
  private mayPlay({ progress }: Turn, matched: Scenario): boolean {
    return matched === this.scenario || matched === progress.script;
  }

  private goOn(previous: Turn, request: ModelRequest): Decision {
    const { progress, depth } = previous;
    if (isOver(progress) || (isOpenEnded(progress.script) && depth >= MOST_OPEN_ENDED_TURNS))
      return { kind: 'past-the-end', turn: previous };
    return asksForSummary(previous, request)
      ? this.summarise(request, previous)
      : this.play(request, progress.script, previous);
  }

  /** For a request that continues no answer of its own agent. `waiting` has the newest turn of each conversation. */
  private decideUnlinked(request: ModelRequest, script: Scenario, waiting: Turn[], quoted: Turn | undefined): Decision {
    const previous = waiting.find(
      (turn) =>
        this.mayPlay(turn, script) &&
        !isOver(turn.progress) &&
        allowsNextStep(turn.progress, request) &&
        followsWithoutHistory(turn, request, this.turns.at(-1)),
    );
    if (previous) return this.play(request, previous.progress.script, previous);
    if (script !== this.scenario || isOpenEnded(script)) return this.play(request, script);
    const compacting = (quoted ? [quoted] : waiting).find(({ progress }) => summaryDue(progress) !== undefined);
    if (compacting) return this.summarise(request, compacting);
    const openings = this.turns.filter(
      (it) => it.depth === 1 && it.start === this.start && it.progress.script === script,
    );
    const opens =
      allowsNextStep(startOf(script), request) &&
      !waiting.some((turn) => isTaskFrom(turn, request)) &&
      opensMainScript(script, openings, request);
    if (opens) return this.play(request, script);
    return { kind: 'side-call', reply: this.sideReply(request, (id) => [sideCallAnswer(id, request)]), turn: quoted };
  }

  private sideReply(request: ModelRequest, partsWith: (id: string) => ModelPart[]): Reply {
    const id = `side_${++this.sideCalls}`;
    return replyOf(id, partsWith(id), request);
  }

  private summarise(request: ModelRequest, turn: Turn | undefined): Decision {
    if (turn) turn.summariser = request;
    const summary = (turn && summaryDue(turn.progress)) ?? FILLER;
    return { kind: 'side-call', reply: this.sideReply(request, (id) => [plainAnswer(id, summary, request)]), turn };
  }

  /** The main agent's first conversation has the ids that `simulate` gives. */
  private idPrefixFor(script: Scenario, previous: Turn | undefined): string {
    if (previous && isNewest(previous)) return previous.idPrefix;
    const isFirst = script === this.scenario && !this.turns.some(({ idPrefix }) => !idPrefix);
    return isFirst ? '' : `c${++this.idPrefixes}_`;
  }

  private play(request: ModelRequest, script: Scenario, previous?: Turn): Decision {
    const idPrefix = this.idPrefixFor(script, previous);
    const depth = (previous?.depth ?? 0) + 1;
    const { parts, ...played } = playAnswer(previous?.progress ?? startOf(script), request, idPrefix);
    const reply = replyOf(`${idPrefix}turn_${depth}`, parts, request);
    const opening = previous?.opening ?? request;
    const turn: Turn = { ...played, request, reply, previous, next: [], opening, depth, idPrefix, start: this.start };
    previous?.next.push(turn);
    this.index.add(turn);
    return { kind: 'step', reply, turn };
  }
}
