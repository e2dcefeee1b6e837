// A scenario once it is loaded: imports read, defaults filled in, steps in one shape.

import type { Json, JsonObject } from '../json/value';
import type { Service } from '../providers';
import type { Place } from '../support/input-error';
import type { Allowance, Expectation, Price, ProfileOverrides, ScriptMatch, TargetEntry } from './schema';

export type Path = (string | number)[];

export interface Target extends Service {
  label: string;
  baseUrl: string;
  overrides: ProfileOverrides;
  /** These two overrule the resolver, to show what a design would do. */
  toolSearch?: TargetEntry['tool_search'];
  placement?: TargetEntry['placement'];
  settings: JsonObject;
  /** Where the scenario names it; absent for a target from the command line. */
  path?: Path;
}

export interface Tool {
  /** May be a glob if the tool is `bare`. */
  name: string;
  description?: string;
  parameters: JsonObject;
  strict?: boolean;
  searchable: boolean;
  /** Only a name was given: the agent owns the definition. */
  bare?: boolean;
  /** Set on a tool that the provider runs: the user's own entry for each provider. */
  native?: JsonObject;
  /** Its entry in the scenario, which may be an import. */
  path: Path;
  /** Where it is defined, which may be in an imported file. */
  locate(): Place;
}

export interface Capability {
  id: string;
  description?: string;
  instructions?: string;
  tools: Tool[];
  /** It has no `tools` key, which unlike an empty list may be an oversight. */
  omitsTools?: boolean;
  /** With `search`, a load only lets a search find its tools. */
  reveal?: 'load' | 'search';
  settings: JsonObject;
}

export interface BuiltInTool {
  name: string;
  argument: string;
  description: string;
}

/** An image or a PDF. */
export interface Attachment {
  /** The file's name, without its folder. */
  name: string;
  mediaType: string;
  base64: string;
}

export type Action = { path: Path } & (
  | {
      kind: 'call';
      name: string;
      args: JsonObject;
      result: Json;
      attachments: Attachment[];
      reveals: string[];
      expectResult?: string;
    }
  | { kind: 'load'; id: string }
  | { kind: 'search'; query: string; finds: string[] }
);

interface StepBase {
  /** From 1. */
  position: number;
  name?: string;
  /** Such as `load refunds`. Holds names, and never prompt text. */
  label: string;
}

/** One response of the model. With no actions it ends the model's turn. */
export interface ModelStep extends StepBase {
  kind: 'model';
  thinking?: string;
  text?: string;
  actions: Action[];
}

export type Step =
  | ModelStep
  | (StepBase & { kind: 'user'; text: string; attachments: Attachment[] })
  | (StepBase & { kind: 'switch'; target: Target })
  | (StepBase & { kind: 'compact'; summary: string })
  | (StepBase & { kind: 'handoff'; agent: string })
  | (StepBase & { kind: 'update'; instructions?: string; settings: JsonObject });

/** What the model says to another agent of the same command. Its steps may open with the model's. */
export interface Script {
  name: string;
  /** A request must meet every part that is given. */
  match: ScriptMatch;
  steps: Step[];
  capabilities: Capability[];
}

export interface Scenario {
  source: string;
  /** Every other file that it was read from. */
  imports: string[];
  /** Those of them that hold a text, with that text. */
  textFiles: Map<string, string>;
  /** Where an imported list of tools says that it has another page. */
  partialToolLists: Place[];
  targets: Target[];
  instructions: string;
  tools: Tool[];
  capabilities: Capability[];
  toolSearch: 'auto' | 'client' | 'bm25' | 'regex';
  loader: BuiltInTool;
  searchTool: BuiltInTool;
  steps: Step[];
  scripts: Script[];
  /** Set by `scenarioFor`: the script whose steps and capabilities these are. */
  script?: string;
  /** What `run` starts, from the folder `commandFolder`: that of the file which names it. */
  command?: string[];
  commandFolder: string;
  repeat?: number;
  /** Text that a snapshot leaves out. Each has the flag `g`. */
  masks: RegExp[];
  expect: Expectation[];
  allow: Allowance[];
  prices: Record<string, Price>;
  locate(path: Path): Place;
}

export const DEFAULT_LOADER: BuiltInTool = {
  name: 'load_capability',
  argument: 'id',
  description: 'Load a capability from the catalogue, to get its instructions and tools.',
};

export const DEFAULT_SEARCH_TOOL: BuiltInTool = {
  name: 'search_tools',
  argument: 'queries',
  description: 'Search for more tools by keyword. Tools that are found become callable.',
};

export function findStep({ steps }: Pick<Scenario, 'steps'>, reference: string | number): Step | undefined {
  return typeof reference === 'number' ? steps[reference - 1] : steps.find(({ name }) => name === reference);
}

/** A script with no steps answers every request in plain text, for as long as the agent likes. */
export function isOpenEnded({ steps }: Scenario): boolean {
  return !steps.length;
}

/** How many times `run` starts the command. `asked` is what `--repeat` says. */
export function startsOf(scenario: Scenario, asked?: number): number {
  return asked ?? scenario.repeat ?? (isOpenEnded(scenario) ? 2 : 1);
}

export function locateInScript(locate: Scenario['locate'], index: number): Scenario['locate'] {
  return (path) => locate(path[0] === 'steps' || path[0] === 'capabilities' ? ['scripts', index, ...path] : path);
}

/** The scenario as it binds the agent of one script. Any other name, or none, means the main agent. */
export function scenarioFor(scenario: Scenario, scriptName: string | undefined): Scenario {
  const index = scenario.scripts.findIndex(({ name }) => name === scriptName);
  const script = scenario.scripts[index];
  if (!script) return scenario;
  return {
    ...scenario,
    script: script.name,
    steps: script.steps,
    capabilities: script.capabilities,
    instructions: '',
    tools: [],
    scripts: [],
    expect: [],
    locate: locateInScript(scenario.locate, index),
  };
}

/** A folder stands for the `*.scenario.json` files below it. */
export function isScenarioName(path: string): boolean {
  return /(^|[./\\])scenario\.jsonc?$/i.test(path);
}
