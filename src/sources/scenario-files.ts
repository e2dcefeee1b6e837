import { resolve } from 'node:path';
import { disk } from '../files/read';
import { checkOutputs } from '../files/write';
import { isScenarioName, type Scenario } from '../scenario/scenario';
import { groupBy } from '../support/collections';
import { InputError } from '../support/input-error';
import { filesOf, loadScenario, type ScenarioInput } from './load-scenario';
import type { CheckingOptions, RequestOutputOptions } from './options';

/** A folder stands for the scenarios below it that suit the command. If none does, all are kept, to say why. */
export function loadScenarios(
  inputs: ScenarioInput[],
  suits: (scenario: Scenario) => boolean,
  { outputs = [], emit }: CheckingOptions & RequestOutputOptions,
): { scenarios: Scenario[]; skipped: number } {
  const isFolder = (input: ScenarioInput): input is string =>
    typeof input === 'string' && disk.kind(input) === 'folder';
  const named = new Set(inputs.filter((input) => !isFolder(input)));
  const found = inputs.filter(isFolder).flatMap((folder) => {
    const files = disk.list(folder).filter(isScenarioName);
    if (!files.length) throw new InputError('this folder holds no *.scenario.json file', { file: folder });
    return files;
  });
  const spellings = groupBy([...named, ...found], (input) => (typeof input === 'string' ? resolve(input) : input));
  const loaded = [...spellings.values()].map(([input]) => ({ input, scenario: loadScenario(input) }));
  // The files of a scenario that is skipped were read too.
  checkOutputs(
    outputs,
    loaded.flatMap(({ scenario }) => filesOf(scenario)),
    emit,
  );
  const suited = loaded.filter(({ input, scenario }) => named.has(input) || suits(scenario));
  const scenarios = (suited.length ? suited : loaded).map(({ scenario }) => scenario);
  return { scenarios, skipped: loaded.length - scenarios.length };
}
