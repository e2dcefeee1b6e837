import { collectBody } from '../agent/transport/exchange';
import type { Report } from '../check/report';
import type { ScenarioInput } from '../sources/load-scenario';
import type { CheckingOptions, RecordingOptions } from '../sources/options';
import { ScriptedRun } from './scripted-run';

export interface ScriptedFetchOptions extends CheckingOptions, RecordingOptions {}

export interface ScriptedFetch {
  /** Answers from the script, whatever the host, and never touches the network. */
  fetch: typeof globalThis.fetch;
  /** The text of each `user` step, to drive the agent with. */
  userTurns: string[];
  /** Ends the script, and checks what was sent. */
  report(): Promise<Report>;
}

/** The scripted provider as a `fetch` function, for an agent that runs in this process. */
export function scriptedFetch(scenario: ScenarioInput, options: ScriptedFetchOptions = {}): ScriptedFetch {
  const scripted = new ScriptedRun(scenario, options);
  let report: Promise<Report> | undefined;
  return {
    async fetch(input, init) {
      const request = new Request(input, init);
      const { method, url, headers, signal } = request;
      const sent = await collectBody(request.body ?? []);
      signal.throwIfAborted();
      const { status, contentType, body } = scripted.answer({ method, url, headers: [...headers], body: sent });
      return new Response(body, { status, headers: { 'content-type': contentType } });
    },
    userTurns: scripted.userTurns,
    report() {
      report ??= scripted.report();
      return report;
    },
  };
}
