import { reportOn } from '../agent/check-run';
import { type LaunchOptions, launchAll } from '../agent/process/launch';
import type { Report } from '../check/report';
import { RequestOutputs } from '../snapshots/request-outputs';
import { scenariosToRun } from '../sources/agent-scenarios';
import type { ScenarioInput } from '../sources/load-scenario';
import type { CheckingOptions, RequestOutputOptions } from '../sources/options';
import { checkArguments } from './arguments';

export interface RunOptions extends CheckingOptions, RequestOutputOptions, LaunchOptions {}

/**
 * Runs a real agent against a scripted provider on loopback, and checks what it sent. Scripted calls really run.
 * With no scenario the answers are plain text. With no command each scenario starts its own.
 */
export async function run(
  input: ScenarioInput | readonly ScenarioInput[] | undefined,
  command?: string[],
  options: RunOptions = {},
): Promise<Report> {
  checkArguments({ ...options, command });
  const { scenarios, skipped } = scenariosToRun([input ?? []].flat(), command !== undefined, options);
  const kept = new RequestOutputs(scenarios, options, command);
  return reportOn(launchAll(scenarios, command, options), kept, { ...options, skippedFiles: skipped });
}
