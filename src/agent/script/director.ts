// Walks through the script, one model turn for each request that belongs to it.
import type { Reply } from '../../formats/shared/responding';
import type { Call, ModelPart } from '../../resolver/conversation';
import type { ModelStep, Scenario, Step } from '../../scenario/scenario';
import type { Restart } from '../../wire/capture';
import { FILLER, improvise, playStep, replyOf, searchesBefore } from './play';
import type { Asked } from './request';
import { type Cue, cast } from './request-role';

export interface ScriptedTurn {
  /** Absent if the agent goes on after the script's end. */
  reply?: Reply;
  /** Absent for a request that is not in the script. */
  step?: number;
  restart?: Restart;
  /** The scripted calls whose results the request should hold. */
  awaited?: Call[];
}

const isModelStep = (step: Step): step is ModelStep => step.kind === 'model';
const isCall = (part: ModelPart): part is Call => part.kind === 'call';

export class Director {
  /** How many requests used up no step. */
  sideRequests = 0;
  /** How many steps have been played. */
  private played = 0;
  private last: (NonNullable<Cue['last']> & { turn: ScriptedTurn }) | undefined;
  private restart: Restart | undefined;
  private summarised = false;
  private replies = 0;
  /** Deferred tools that a history has revealed, or that were searched for. */
  private readonly revealed = new Set<string>();
  private readonly usesTools: boolean;

  constructor(private readonly scenario: Scenario) {
    const { steps, tools } = scenario;
    this.usesTools = tools.length > 0 || steps.filter(isModelStep).some(({ actions }) => actions.length);
  }

  /** The first step that needs a request which has not come. */
  get waitingAt(): Step | undefined {
    const { steps } = this.scenario;
    const next = steps.slice(this.played).find(({ kind }) => kind === 'user' || kind === 'model');
    return next ?? (this.last?.calls.length ? steps.at(-1) : undefined);
  }

  turnFor(asked: Asked): ScriptedTurn {
    const cue = this.cue();
    const role = this.scenario.steps.length ? cast(asked, cue) : 'side';
    if (role === 'scripted') return this.waitingAt ? this.advance(asked) : {};
    if (role === 'retry') return { ...this.last?.turn, restart: undefined, awaited: undefined };
    const id = `side_${++this.sideRequests}`;
    this.summarised ||= role === 'summariser';
    const parts: ModelPart[] =
      role === 'summariser' ? [{ kind: 'text', id, text: cue.summary ?? '' }] : improvise(id, asked);
    return { reply: replyOf(id, parts, asked) };
  }

  private nextModelStep(): ModelStep | undefined {
    return this.scenario.steps.slice(this.played).find(isModelStep);
  }

  private cue(): Cue {
    const { steps, loader } = this.scenario;
    const next = this.nextModelStep();
    const before = steps.slice(0, next ? next.position - 1 : undefined);
    const actions = next?.actions ?? [];
    return {
      last: this.last,
      usesTools: this.usesTools,
      nextCalls: actions.flatMap((it) => (it.kind === 'call' ? it.name : it.kind === 'load' ? loader.name : [])),
      userText: before.findLast((step) => step.kind === 'user')?.text,
      summary: before.slice(this.played).findLast((step) => step.kind === 'compact')?.summary,
      summarised: this.summarised,
    };
  }

  /** The agent plays these steps itself. */
  private passTo(count: number): void {
    for (const { kind } of this.scenario.steps.slice(this.played, count)) {
      if (kind === 'compact') this.restart = kind;
      else if (kind === 'switch') this.restart ??= kind;
    }
    this.played = count;
  }

  private advance(asked: Asked): ScriptedTurn {
    const { steps } = this.scenario;
    const step = (this.nextModelStep()?.position ?? steps.length + 1) - 1;
    this.passTo(step);
    const { restart } = this;
    [this.restart, this.summarised] = [undefined, false];
    if (restart === 'compact') this.revealed.clear();
    for (const { action, name, deferred } of asked.prompt.history.blocks.flatMap(({ events }) => events ?? []))
      if (action === 'enable' || (action === 'define' && !deferred)) this.revealed.add(name);
    const id = `turn_${++this.replies}`;
    const parts = this.playResponse(id, asked);
    const turn = { reply: replyOf(id, parts, asked), step, restart, awaited: this.last?.calls };
    this.last = { asked, calls: parts.filter(isCall), turn };
    return turn;
  }

  /** A search that the server runs, or that is skipped, shares its response with the next step. */
  private playResponse(id: string, asked: Asked): ModelPart[] {
    const parts: ModelPart[] = [];
    for (const step of this.scenario.steps.slice(this.played)) {
      if (step.kind === 'user') break;
      if (step.kind === 'model') parts.push(...searchesBefore(step, this.revealed, this.scenario, asked));
      if (parts.some(isCall)) return parts;
      this.passTo(step.position);
      if (step.kind !== 'model') continue;
      parts.push(...playStep(step, this.scenario, asked));
      if (!step.actions.length || parts.some(isCall)) return parts;
    }
    return [...parts, { kind: 'text', id, text: FILLER }];
  }
}
