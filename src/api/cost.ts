import type { CostReport } from '../cost/report';
import { disk } from '../files/read';
import { checkOutputs } from '../files/write';
import { isScenarioName } from '../scenario/scenario';
import { costRecordings, type Priced } from '../sources/cost-recordings';
import { costScenario } from '../sources/cost-scenario';
import { isScenario } from '../sources/input-kind';
import { filesOf, isMeantToSimulate, loadScenario, type ScenarioInput } from '../sources/load-scenario';
import type { CheckingOptions } from '../sources/options';
import { distinctFiles, nothingReadable } from '../sources/recording-files';
import { asRecordings } from '../sources/request-objects';
import { loadScenarios } from '../sources/scenario-files';
import { simulatedTargets } from '../sources/simulated-requests';
import { InputError } from '../support/input-error';
import { checkArguments } from './arguments';
import type { CheckInput, CheckOptions } from './check';
import type { SimulateOptions } from './simulate';

export type CostInput = ScenarioInput | CheckInput;

/** `targets` is for scenarios, and the options of `check` for recordings. */
export type CostOptions = Pick<SimulateOptions, 'targets'> &
  Pick<CheckOptions, 'scenario' | 'body' | 'separately' | 'onProgress'> &
  Pick<CheckingOptions, 'outputs'>;

/** A folder of logs may hold the scenario that gives their prices, which has no steps or is named as `scenario`. */
async function standsForScenarios(input: CostInput, options: CostOptions): Promise<boolean> {
  if (typeof input !== 'string') return 'steps' in Object(input) || 'extends' in Object(input);
  if (disk.kind(input) !== 'folder') return disk.kind(input) === 'file' && isScenario(input, disk);
  if (options.scenario !== undefined) return false;
  return disk.list(input).some((path) => isScenarioName(path) && loadScenario(path).steps.length > 0);
}

function ofScenarios(inputs: ScenarioInput[], { targets, ...options }: CostOptions): Priced {
  const stray = (['scenario', 'body', 'separately'] as const).find((name) => options[name]);
  if (stray) throw new InputError(`--${stray} is for recordings, and this is a scenario.`);
  const { scenarios, skipped } = loadScenarios(inputs, isMeantToSimulate, options);
  const priced = scenarios.map((scenario) => costScenario(scenario, simulatedTargets(scenario, targets)));
  return {
    layouts: priced.flatMap(({ layouts }) => layouts),
    notes: priced.flatMap(({ notes }) => notes),
    unreadable: [],
    skipped_files: skipped,
  };
}

async function ofRecordings(given: CheckInput[], options: CostOptions): Promise<Priced> {
  const { targets, body, outputs = [] } = options;
  const inputs = asRecordings(given);
  const files = distinctFiles(inputs, body);
  if (targets?.length) throw new InputError('--target is for scenarios. A recording is priced for its own models.');
  const scenario = options.scenario === undefined ? undefined : loadScenario(options.scenario);
  checkOutputs(outputs, [...files.filter(({ inFolder }) => !inFolder).map(({ name }) => name), ...filesOf(scenario)]);
  const { inputs: used, ...priced } = await costRecordings(files, { ...options, scenario });
  checkOutputs(outputs, used);
  if (priced.layouts.length) return priced;
  throw nothingReadable(priced.unreadable, inputs);
}

/** Prices other layouts of scenarios, or of recorded traffic. Findings never make `ok` false. */
export async function cost(input: CostInput | readonly CostInput[], options: CostOptions = {}): Promise<CostReport> {
  checkArguments(options);
  const inputs: CostInput[] = [input].flat();
  if (!inputs.length) throw new InputError('No scenario or recording was given.');
  const missing = inputs.find((it) => typeof it === 'string' && it !== '-' && !disk.kind(it));
  if (missing) throw new InputError('no such file or folder', { file: missing as string });
  const kinds = new Set<boolean>();
  for (const it of inputs) kinds.add(await standsForScenarios(it, options));
  if (kinds.size > 1)
    throw new InputError(
      "Give scenarios or recordings, not both. --scenario applies a scenario's prices to recordings.",
    );
  const priced = kinds.has(true)
    ? ofScenarios(inputs as ScenarioInput[], options)
    : await ofRecordings(inputs, options);
  return { version: 1, ok: !priced.unreadable.length, ...priced };
}
