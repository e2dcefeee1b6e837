// Names in a scenario must be unique and must point at something, or a check would pass by checking nothing.

import { providerNamed } from '../providers/service-name';
import { groupBy } from '../support/collections';
import { describePlace, InputError } from '../support/input-error';
import { matchesGlob, suggest } from '../support/text';
import { findStep, type Path, type Scenario, type Tool } from './scenario';
import type { Expectation } from './schema';
import { coversTarget } from './target';

export function scenarioError(scenario: Scenario, path: Path | undefined, reason: string): InputError {
  return new InputError(reason, path ? scenario.locate(path) : { file: scenario.source });
}

export function allTools({ tools, capabilities }: Scenario): Tool[] {
  return [...tools, ...capabilities.flatMap((capability) => capability.tools)];
}

export function findTool(scenario: Scenario, name: string): Tool | undefined {
  return allTools(scenario).find((tool) => tool.name === name);
}

function checkUnique(scenario: Scenario, what: string, entries: [name: string | undefined, path?: Path][]): void {
  const seen = new Set<string | undefined>();
  for (const [name, path] of entries) {
    if (name !== undefined && seen.has(name)) throw scenarioError(scenario, path, `Two ${what} "${name}".`);
    seen.add(name);
  }
}

/** An import does not show its names, so a clash with one says where the other tool comes from. */
function checkToolNames(scenario: Scenario): void {
  const isImported = (tool: Tool): boolean => tool.locate().file !== scenario.locate(tool.path).file;
  for (const [name, [first, second]] of groupBy(allTools(scenario), (tool) => tool.name)) {
    if (!second) continue;
    const [here, there] = [second, first].map(({ path }) => describePlace(scenario.locate(path)));
    // A prefix would leave a copy of a gated tool outside its gate.
    const orPrefix = scenario.tools.includes(second) ? ', or give an import a "prefix"' : '';
    const hint =
      here !== there && [first, second].some(isImported)
        ? ` The other comes from ${there}. Leave one out with "except"${orPrefix}.`
        : '';
    throw scenarioError(scenario, second.path, `Two tools are named "${name}".${hint}`);
  }
}

function checkStep(scenario: Scenario, reference: string | number | undefined, path: Path): void {
  // A recording that `--emit` wrote numbers its own steps, so a scenario without any may still use numbers.
  if (reference === undefined || findStep(scenario, reference)) return;
  if (typeof reference === 'number' && !scenario.steps.length) return;
  const names = scenario.steps.flatMap(({ name }) => name ?? []);
  const hint =
    typeof reference === 'number'
      ? `There are ${scenario.steps.length}.`
      : names.length
        ? suggest(reference, names)
        : 'Give a step that "name", or use its position.';
  throw scenarioError(scenario, path, `No step ${JSON.stringify(reference)}. ${hint}`);
}

function checkExpectation(scenario: Scenario, expectation: Expectation, path: Path): void {
  const { targets, tool, never_in, declared, available, ...aboutRun } = expectation;
  const speaksOfTool = [never_in, declared, available].some((part) => part !== undefined);
  if (speaksOfTool && !tool) throw scenarioError(scenario, path, 'Name the "tool" that this expectation is about.');
  if (!speaksOfTool && (tool || !Object.keys(aboutRun).length)) {
    throw scenarioError(
      scenario,
      path,
      'This expects nothing. Add "search", a budget, or a "tool" with "never_in", "declared" or "available".',
    );
  }
  checkStep(scenario, declared?.step, [...path, 'declared', 'step']);
  checkStep(scenario, available?.step, [...path, 'available', 'step']);
}

export function checkReferences(scenario: Scenario): void {
  const { targets, capabilities, steps } = scenario;
  checkUnique(
    scenario,
    'targets need a "name" to tell them apart: both are',
    targets.map((it) => [it.label, it.path]),
  );
  checkUnique(
    scenario,
    'capabilities have the id',
    capabilities.map(({ id }, i) => [id, ['capabilities', i, 'id']]),
  );
  checkUnique(
    scenario,
    'steps are named',
    steps.map(({ name }, i) => [name, ['steps', i, 'name']]),
  );
  checkToolNames(scenario);
  checkUnique(
    scenario,
    'scripts are named',
    scenario.scripts.map(({ name }, i) => [name, ['scripts', i, 'name']]),
  );
  for (const [i, { match }] of scenario.scripts.entries()) {
    if (!Object.keys(match).length)
      throw scenarioError(scenario, ['scripts', i, 'match'], 'Say what to match: "system", "user", "tool" or "model".');
  }
  if (scenario.command?.[0] === '') throw scenarioError(scenario, ['command', 0], 'Name the program to start.');
  const searchable = capabilities.flatMap(({ tools }) => tools).find((tool) => tool.searchable);
  if (searchable) {
    const reason = `${searchable.name} is gated by its capability, so it cannot be searchable. Remove "defer_loading".`;
    throw scenarioError(scenario, searchable.path, reason);
  }
  for (const [i, expectation] of scenario.expect.entries()) checkExpectation(scenario, expectation, ['expect', i]);
  if (scenario.script) return;
  for (const [i, { step }] of scenario.allow.entries()) checkStep(scenario, step, ['allow', i, 'step']);
}

function checkTargetGlobs(scenario: Scenario, globs: string[], labels: string[], path: Path): void {
  const unmatched = globs.filter((glob) => !labels.some((label) => coversTarget([glob], label)));
  // Beside a glob that matches, one such as `azure:*` may be there for a target that `--target` adds.
  const stray =
    unmatched.length === globs.length ? globs[0] : unmatched.find((glob) => !providerNamed(glob.split(':')[0] ?? ''));
  if (stray === undefined) return;
  throw scenarioError(
    scenario,
    [...path, globs.indexOf(stray)],
    `"${stray}" matches no target. ${suggest(stray, labels)}`,
  );
}

/** Refuses what only a real agent can play. */
function checkNeedsNoAgent(scenario: Scenario): void {
  const handoff = scenario.steps.findIndex(({ kind }) => kind === 'handoff');
  if (handoff >= 0) {
    const reason = 'simulate does not know the agent that takes over. Use run, or "update" to change the system text.';
    throw scenarioError(scenario, ['steps', handoff, 'handoff'], reason);
  }
  const searched = scenario.capabilities.findIndex(({ reveal }) => reveal === 'search');
  if (searched >= 0) {
    const reason = 'simulate reveals the tools of a capability when it loads. Remove "reveal", or use run.';
    throw scenarioError(scenario, ['capabilities', searched, 'reveal'], reason);
  }
}

/** What `simulate` needs beyond `check` and `run`, since no agent supplies the tools or the model. */
export function checkSelfContained(scenario: Scenario, labels: string[]): void {
  if (!labels.length) throw scenarioError(scenario, [], 'No targets. List some under "targets", or pass --target.');
  if (!scenario.steps.length) throw scenarioError(scenario, [], 'No steps. Start "steps" with {"user": "…"}.');
  checkNeedsNoAgent(scenario);
  const builtIn = new Map<string, string>();
  if (scenario.capabilities.length) builtIn.set(scenario.loader.name, 'loader');
  if (scenario.tools.some((tool) => tool.searchable)) builtIn.set(scenario.searchTool.name, 'search_tool');
  for (const { name, bare, path } of allTools(scenario)) {
    if (bare)
      throw scenarioError(scenario, path, `simulate needs a definition of ${name}: write {"name": "${name}", …}.`);
    if (builtIn.has(name)) {
      throw scenarioError(
        scenario,
        path,
        `${name} is a built-in tool. Remove it, or rename it under "${builtIn.get(name)}".`,
      );
    }
  }
  const names = [...allTools(scenario).map(({ name }) => name), ...builtIn.keys()];
  const known = [...new Set([...scenario.targets.map(({ label }) => label), ...labels])];
  for (const [i, { tool, targets }] of scenario.expect.entries()) {
    if (tool && !names.some((name) => matchesGlob(name, tool))) {
      throw scenarioError(scenario, ['expect', i, 'tool'], `No tool "${tool}". ${suggest(tool, names)}`);
    }
    if (targets && scenario.targets.length) checkTargetGlobs(scenario, targets, known, ['expect', i, 'targets']);
  }
}
