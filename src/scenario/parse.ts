import { dirname, isAbsolute, join } from 'node:path';
import { asArray, type JsonObject, valueAt } from '../json/value';
import { InputError, type Place } from '../support/input-error';
import { LIMITS } from '../support/limits';
import { formatNumber } from '../support/text';
import { JsonDocument } from './document';
import { checkReferences } from './references';
import { DEFAULT_LOADER, DEFAULT_SEARCH_TOOL, locateInScript, type Path, type Scenario, scenarioFor } from './scenario';
import { type ScenarioFile, scenarioSchema } from './schema';
import { checkScript } from './script';
import { checkSettings } from './settings';
import { shapeError } from './shape-errors';
import { readStep } from './steps';
import { parseTarget, switchTarget } from './target';
import { readTools } from './tools';

export type ReadFile = (path: string) => Uint8Array;

/** Comes before validation, which would look at every step first. */
function checkStepCount(document: JsonDocument): void {
  const { length } = asArray(valueAt(document.value, 'steps'));
  if (length <= LIMITS.steps) return;
  const reason = `There are ${formatNumber(length)} steps, and the limit is ${formatNumber(LIMITS.steps)}.`;
  throw new InputError(reason, document.locate(['steps']));
}

function checkShape(document: JsonDocument): void {
  const issues = scenarioSchema().safeParse(document.value).error?.issues;
  if (issues) throw shapeError(issues, document);
}

function readMask(pattern: string, place: () => Place): RegExp {
  try {
    return new RegExp(pattern, 'g');
  } catch (error) {
    throw new InputError(`${(error as Error).message}.`, place());
  }
}

/** Reads and checks a scenario. Imports come through `readFile`, so they can come from a git ref too. */
export function parseScenario(source: string, bytes: Uint8Array, readFile: ReadFile): Scenario {
  const document = new JsonDocument(source, bytes);
  checkStepCount(document);
  checkShape(document);
  const file = document.value as ScenarioFile;
  const locate = (path: Path): Place => document.locate(path);
  const imports: string[] = [];

  function importFile(written: string, place: () => Place): JsonDocument {
    const from = written.replaceAll('\\', '/');
    const imported = isAbsolute(from) ? from : join(dirname(source), from);
    imports.push(imported);
    let content: Uint8Array;
    try {
      content = readFile(imported);
    } catch (error) {
      throw new InputError(`Cannot import ${(error as Error).message}`, place());
    }
    return new JsonDocument(imported, content);
  }

  const targets = (file.targets ?? []).map((target, index) => parseTarget(target, ['targets', index], locate));

  /** What the main agent and each script have their own of. */
  function readAgent(
    { capabilities = [], steps = [] }: Pick<ScenarioFile, 'capabilities' | 'steps'>,
    locate: Scenario['locate'],
  ): Pick<Scenario, 'capabilities' | 'steps'> {
    return {
      capabilities: capabilities.map((capability, index) => ({
        ...capability,
        tools: readTools(capability.tools, ['capabilities', index, 'tools'], locate, importFile),
        settings: (capability.settings ?? {}) as JsonObject,
      })),
      steps: steps.map((step, index) => readStep(step, index, (to, path) => switchTarget(targets, to, path, locate))),
    };
  }

  const scenario: Scenario = {
    source,
    imports,
    targets,
    instructions: file.instructions ?? '',
    tools: readTools(file.tools, ['tools'], locate, importFile),
    ...readAgent(file, locate),
    toolSearch: file.tool_search ?? 'auto',
    loader: { ...DEFAULT_LOADER, ...file.loader },
    searchTool: { ...DEFAULT_SEARCH_TOOL, ...file.search_tool },
    scripts: (file.scripts ?? []).map((script, index) => ({
      ...script,
      ...readAgent(script, locateInScript(locate, index)),
    })),
    command: file.command,
    commandFolder: dirname(source),
    repeat: file.repeat,
    masks: (file.snapshot?.mask ?? []).map((mask, index) => readMask(mask, () => locate(['snapshot', 'mask', index]))),
    expect: file.expect ?? [],
    allow: file.allow ?? [],
    prices: file.prices ?? {},
    locate,
  };
  for (const agent of [scenario, ...scenario.scripts.map(({ name }) => scenarioFor(scenario, name))]) {
    checkReferences(agent);
    checkSettings(agent);
    checkScript(agent, 'agent');
  }
  return scenario;
}
