import { type FinishedRun, reportOn } from '../agent/check-run';
import { closeRun } from '../agent/process/no-request';
import { ScriptedProvider } from '../agent/script/provider';
import { fetchFrom } from '../agent/transport/fetch';
import type { Report } from '../check/report';
import { RequestOutputs } from '../snapshots/request-outputs';
import { asPlayable, noScenario } from '../sources/agent-scenarios';
import { loadScenario, type ScenarioInput } from '../sources/load-scenario';
import type { CheckingOptions, RequestOutputOptions } from '../sources/options';
import { checkArguments } from './arguments';

export interface ScriptedFetchOptions extends CheckingOptions, RequestOutputOptions {}

export interface ScriptedFetch {
  /** Answers from the script, whatever the host, and never touches the network. */
  fetch: typeof globalThis.fetch;
  /** The text of each `user` step, to drive the agent with. */
  userTurns: string[];
  /** Ends the script, and checks what was sent. */
  report(): Promise<Report>;
}

/** The scripted provider as a `fetch` function, for an agent in this process. With no scenario it answers in plain text. */
export function scriptedFetch(input?: ScenarioInput, options: ScriptedFetchOptions = {}): ScriptedFetch {
  checkArguments(options);
  const scenario = input === undefined ? noScenario() : asPlayable(loadScenario(input));
  const provider = new ScriptedProvider(scenario);
  const kept = new RequestOutputs([scenario], options);
  let report: Promise<Report> | undefined;

  function* finished(): Generator<FinishedRun> {
    closeRun(provider);
    yield { provider, endings: [] };
  }

  return {
    fetch: fetchFrom((incoming) => provider.answer(incoming)),
    userTurns: scenario.steps.flatMap((step) => (step.kind === 'user' ? step.text : [])),
    report() {
      report ??= reportOn(finished(), kept, options);
      return report;
    },
  };
}
