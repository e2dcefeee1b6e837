import { disk, type FileTree } from '../files/read';
import { parseScenario } from '../scenario/parse';
import type { Scenario } from '../scenario/scenario';
import type { ScenarioFile } from '../scenario/schema';

/** Takes what is written `as const` too. */
type DeepReadonly<T> = T extends object ? { readonly [Key in keyof T]: DeepReadonly<T[Key]> } : T;

/** A path, or the scenario itself. Imports of the latter are relative to the working directory. */
export type ScenarioInput = string | DeepReadonly<ScenarioFile>;

export function loadScenario(input: ScenarioInput, files: FileTree = disk): Scenario {
  const read = (path: string): Buffer => files.read(path);
  if (typeof input === 'string') return parseScenario(input, read(input), read);
  return parseScenario('scenario', Buffer.from(JSON.stringify(input, null, 2) ?? ''), read);
}

export function filesOf(scenario: Scenario | undefined): string[] {
  return scenario ? [scenario.source, ...scenario.imports] : [];
}

/** In a folder, a scenario with no targets is there for `check` or `run`, and one with no steps for others to extend. */
export function isMeantToSimulate({ targets, steps }: Scenario): boolean {
  return targets.length > 0 && steps.length > 0;
}
