import { type LaunchOptions, launch } from '../agent/process/launch';
import type { Report } from '../check/report';
import type { ScenarioInput } from '../sources/load-scenario';
import type { CheckingOptions, RecordingOptions } from '../sources/options';
import { ScriptedRun } from './scripted-run';

export interface RunOptions extends CheckingOptions, RecordingOptions, LaunchOptions {}

/** Runs a real agent against a scripted provider on loopback, and checks what it sent. Its tools really run. */
export async function run(scenario: ScenarioInput, command: string[], options: RunOptions = {}): Promise<Report> {
  const scripted = new ScriptedRun(scenario, options);
  return scripted.report(launch(command, (incoming) => scripted.answer(incoming), options, scripted.targetHosts));
}
