import { dirname } from 'node:path';
import type { JsonObject } from '../json/value';
import { InputError, type Place } from '../support/input-error';
import { JsonDocument } from './document';
import { readLayers } from './layers';
import { LinkedFiles, type ReadFile, readText, type Surroundings } from './linked-files';
import { checkReferences } from './references';
import {
  DEFAULT_LOADER,
  DEFAULT_SEARCH_TOOL,
  locateInScript,
  type Scenario,
  scenarioFor,
  type Target,
} from './scenario';
import type { ScenarioFile } from './schema';
import { checkScript } from './script';
import { checkSettings } from './settings';
import { readStep } from './steps';
import { parseTarget } from './target';
import { readTools } from './tools';

function readMask(pattern: string, place: () => Place): RegExp {
  try {
    return new RegExp(pattern, 'g');
  } catch (error) {
    throw new InputError(`${(error as Error).message}.`, place());
  }
}

/** What the main agent and each script have their own of. */
function readAgent(
  { capabilities = [], steps = [] }: Pick<ScenarioFile, 'capabilities' | 'steps'>,
  targets: Target[],
  around: Surroundings,
): Pick<Scenario, 'capabilities' | 'steps'> {
  return {
    capabilities: capabilities.map((capability, index) => ({
      ...capability,
      instructions: readText(capability.instructions, ['capabilities', index, 'instructions'], around),
      tools: readTools(capability.tools, ['capabilities', index, 'tools'], around),
      omitsTools: !capability.tools,
      settings: (capability.settings ?? {}) as JsonObject,
    })),
    steps: steps.map((step, index) => readStep(step, index, targets, around)),
  };
}

/** Reads and checks a scenario. The files that it names come through `readFile`, so they can come from a git ref too. */
export function parseScenario(source: string, bytes: Uint8Array, readFile: ReadFile): Scenario {
  const files = new LinkedFiles(readFile);
  const { file, locate } = readLayers(new JsonDocument(source, bytes), files);
  const around = { locate, files };
  const targets = (file.targets ?? []).map((target, index) => parseTarget(target, ['targets', index], locate));
  const scenario: Scenario = {
    source,
    targets,
    instructions: readText(file.instructions, ['instructions'], around) ?? '',
    tools: readTools(file.tools, ['tools'], around),
    ...readAgent(file, targets, around),
    toolSearch: file.tool_search ?? 'auto',
    loader: { ...DEFAULT_LOADER, ...file.loader },
    searchTool: { ...DEFAULT_SEARCH_TOOL, ...file.search_tool },
    scripts: (file.scripts ?? []).map((script, index) => ({
      ...script,
      ...readAgent(script, targets, { files, locate: locateInScript(locate, index) }),
    })),
    command: file.command,
    commandFolder: dirname(file.command ? locate(['command']).file : source),
    repeat: file.repeat,
    masks: (file.snapshot?.mask ?? []).map((mask, index) => readMask(mask, () => locate(['snapshot', 'mask', index]))),
    expect: file.expect ?? [],
    allow: file.allow ?? [],
    prices: file.prices ?? {},
    // These come last, once every file has been read.
    imports: files.paths,
    textFiles: files.texts,
    partialToolLists: [...files.partialToolLists.values()],
    locate,
  };
  for (const agent of [scenario, ...scenario.scripts.map(({ name }) => scenarioFor(scenario, name))]) {
    checkReferences(agent);
    checkSettings(agent);
    checkScript(agent, 'agent');
  }
  return scenario;
}
