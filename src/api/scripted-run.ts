// One playing of a scenario, from its first request to its report. `run` and `scriptedFetch` differ only in transport.

import { noRequestError } from '../agent/process/launch';
import { Judge } from '../agent/script/judge';
import { ScriptedProvider } from '../agent/script/provider';
import { errorResponse, type Incoming, type Outgoing } from '../agent/transport/exchange';
import { conclude } from '../check/conclude';
import type { Report } from '../check/report';
import { type Ending, unfinishedRun } from '../check/rules/script-mismatch';
import type { Host } from '../providers/host';
import { scenarioError } from '../scenario/references';
import type { Scenario } from '../scenario/scenario';
import { Recorder } from '../snapshots/recorder';
import { loadScenario, type ScenarioInput } from '../sources/load-scenario';
import type { CheckingOptions, RecordingOptions } from '../sources/options';

export class ScriptedRun {
  /** The text of each `user` step. */
  readonly userTurns: string[];
  readonly targetHosts: Host[];
  private readonly scenario: Scenario;
  private readonly provider: ScriptedProvider;
  private readonly recorder: Recorder;
  private readonly judge: Judge;
  /** A fault on our side, such as a full disk. It is thrown to the caller, not into the agent's client. */
  private fault: unknown;
  private over = false;

  constructor(
    input: ScenarioInput,
    private readonly options: CheckingOptions & RecordingOptions,
  ) {
    const scenario = loadScenario(input);
    if (!scenario.steps.length) throw scenarioError(scenario, [], 'No steps. Start "steps" with {"user": "…"}.');
    this.scenario = scenario;
    this.userTurns = scenario.steps.flatMap((step) => (step.kind === 'user' ? step.text : []));
    this.targetHosts = scenario.targets.map(({ host }) => host);
    this.provider = new ScriptedProvider(scenario);
    this.recorder = new Recorder([scenario], options);
    this.judge = new Judge(scenario, options.bytes, (capture) => this.recorder.add(capture));
  }

  answer(incoming: Incoming): Outgoing {
    if (this.over) return errorResponse('The run is over.');
    const served = this.guarded(() => this.provider.serve(incoming));
    if (!served) return errorResponse('The run cannot go on; the reason follows when the agent has ended.');
    this.judge.add(served);
    // The agent need not wait for the verdict on its request.
    setImmediate(() => this.over || this.guarded(() => this.judge.catchUp()));
    return served.outgoing;
  }

  private guarded<T>(work: () => T): T | undefined {
    try {
      return work();
    } catch (error) {
      [this.fault, this.over] = [error, true];
      return undefined;
    }
  }

  /** `ended` is the agent's process, if it has one of its own. */
  async report(ended?: Promise<Ending>): Promise<Report> {
    const { scenario, recorder, judge } = this;
    try {
      const ending = await ended;
      this.over = true;
      if (this.fault) throw this.fault;
      const checker = judge.finish();
      if (!checker) throw noRequestError(ending, judge.refusals);
      const { waitingAt, sideRequests } = this.provider.director;
      const unfinished = unfinishedRun(scenario, ending, waitingAt, sideRequests);
      if (unfinished) checker.report('script-mismatch', unfinished);
      // A script that was cut short must neither replace a snapshot nor be compared with one.
      if (!waitingAt) await recorder.endRun(checker);
      const report = await conclude([{ scenario, runs: [checker.finish()] }], this.options.failOn);
      recorder.commit();
      return report;
    } finally {
      recorder.discard();
    }
  }
}
