import { dirname, isAbsolute, join } from 'node:path';
import { asArray, type JsonObject, valueAt } from '../json/value';
import { InputError, type Place } from '../support/input-error';
import { LIMITS } from '../support/limits';
import { formatNumber } from '../support/text';
import { JsonDocument } from './document';
import { checkReferences } from './references';
import { DEFAULT_LOADER, DEFAULT_SEARCH_TOOL, type Path, type Scenario, type Target } from './scenario';
import { type ScenarioFile, scenarioSchema, type WrittenTarget } from './schema';
import { checkScript } from './script';
import { checkSettings } from './settings';
import { shapeError } from './shape-errors';
import { readStep } from './steps';
import { findTargets, parseTarget } from './target';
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

/** Reads and checks a scenario. Imports come through `readFile`, so they can come from a git ref too. */
export function parseScenario(source: string, bytes: Uint8Array, readFile: ReadFile): Scenario {
  const document = new JsonDocument(source, bytes);
  checkStepCount(document);
  checkShape(document);
  const file = document.value as ScenarioFile;
  const locate = (path: Path): Place => document.locate(path);
  const imports: string[] = [];

  function importFile(written: string, path: Path): JsonDocument {
    const from = written.replaceAll('\\', '/');
    const imported = isAbsolute(from) ? from : join(dirname(source), from);
    imports.push(imported);
    let content: Uint8Array;
    try {
      content = readFile(imported);
    } catch (error) {
      throw new InputError(`Cannot import ${(error as Error).message}`, locate(path));
    }
    return new JsonDocument(imported, content);
  }

  const targets = (file.targets ?? []).map((target, index) => parseTarget(target, ['targets', index], locate));
  function switchTarget(written: WrittenTarget, path: Path): Target {
    if (typeof written !== 'string') return parseTarget(written, path, locate);
    const [target, another] = findTargets(targets, written, path, locate);
    if (another) throw new InputError(`"${written}" matches several targets. Name one.`, locate(path));
    return target as Target;
  }

  const scenario: Scenario = {
    source,
    imports,
    targets,
    instructions: file.instructions ?? '',
    tools: readTools(file.tools, ['tools'], document, importFile),
    capabilities: (file.capabilities ?? []).map((capability, index) => ({
      ...capability,
      tools: readTools(capability.tools, ['capabilities', index, 'tools'], document, importFile),
      settings: (capability.settings ?? {}) as JsonObject,
    })),
    toolSearch: file.tool_search ?? 'auto',
    loader: { ...DEFAULT_LOADER, ...file.loader },
    searchTool: { ...DEFAULT_SEARCH_TOOL, ...file.search_tool },
    steps: (file.steps ?? []).map((step, index) => readStep(step, index, switchTarget)),
    expect: file.expect ?? [],
    allow: file.allow ?? [],
    prices: file.prices ?? {},
    locate,
  };
  checkReferences(scenario);
  checkSettings(scenario);
  checkScript(scenario, 'agent');
  return scenario;
}
