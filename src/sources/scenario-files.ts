import { resolve } from 'node:path';
import { disk } from '../files/read';
import { isScenarioName, type Scenario } from '../scenario/scenario';
import { groupBy } from '../support/collections';
import { InputError } from '../support/input-error';
import { loadScenario, type ScenarioInput } from './load-scenario';

/** A folder stands for the scenarios below it that suit the command. If none does, all are kept, to say why. */
export function loadScenarios(
  inputs: ScenarioInput[],
  suits: (scenario: Scenario) => boolean,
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
  const suited = loaded.filter(({ input, scenario }) => named.has(input) || suits(scenario));
  const scenarios = (suited.length ? suited : loaded).map(({ scenario }) => scenario);
  return { scenarios, skipped: loaded.length - scenarios.length };
}
